// Correct. Only the data show that the work-items agree, so the twin is a state machine, which must evaluate what
// stands around each call when the original does.
//! kernel k
//! global 16
//! local 16
//! arg buffer float 16 zero
//! arg buffer int 16 values=1
//! arg buffer float 16 random=999
int mirror(local int *t, int v) {
    int l = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    t[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    return t[15 - l];
}
local int *mirrored(local int *t) { mirror(t, 5); return t + 1; }
#define SYNCED(x) ({ barrier(CLK_LOCAL_MEM_FENCE); int min = x; min; })
kernel void k(global float *out, global const int *yes, global const float *f) {
    local int t[16];
    int l = get_local_id(0), v = l;
    typedef short step;
    t[l] = l;
    if (!yes[l]) return;
    step a = (t[l] + mirror(t, v + 1)), b[2] = {t[l], mirror(t, 3 * v)}, c;
    c = yes[l] && mirror(t, a) > 20;
    c += !yes[l] || mirror(t, b[0]);
    c += yes[l] ? mirror(t, b[1]) : mirror(t, 0);
    c += (v = t[l], mirror(t, v + 2)) + min(t[l], SYNCED(t[l] + 1));
    c += mirrored(t)[l % 15];
    out[l] = f[l] / 7 * (f[15 - l] / 3) + mirror(t, c);
}
