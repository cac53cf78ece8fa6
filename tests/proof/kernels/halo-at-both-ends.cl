//? lane < 3 => lane < 2: INITIALISED
//? s[lane + 131] => s[lane + 130]: RACE_FREE
//! kernel smooth
//! global 4096
//! local 128
//! arg buffer float 4096 uninit
//! arg buffer float 4096 iota
//! arg int 4096
kernel void smooth(global float *out, global const float *in, int n) {
    local float s[134];
    int lane = get_local_id(0), i = get_global_id(0);
    s[lane + 3] = in[i];
    if (lane < 3) {
        s[lane] = i >= 3 ? in[i - 3] : 0;
        s[lane + 131] = i + 128 < n ? in[i + 128] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (local const float *p = s + lane; p != s + lane + 7; p++) sum += *p;
    out[i] = sum;
}
