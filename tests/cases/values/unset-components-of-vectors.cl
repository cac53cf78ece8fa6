// Only .w is never set. It is followed through swizzles, literals, selections and changes of type.
kernel void lanes(global float *out, global const int *flags) {
    float4 v;
    v.xyz = (float3)(1, 2, 3);
    float4 turned = v.wzyx * 2 + sqrt(v.x);
    int4 mask = (int4)(flags[0], 0, 0, 0);
    out[0] = turned.y + turned.hi.y;
    out[1] = turned.x; // expect: uninitialized-use
    out[2] = dot(v.xyz, v.zyx) + length(cross(v, v));
    out[3] = dot(v, v); // expect: uninitialized-use
    vstore4(select(turned, v, mask), 1, out);
    vstore4(select(v, turned, mask), 2, out); // expect: uninitialized-use
    vstore4(mask ? v : turned, 3, out);
    vstore2(shuffle(v, (uint2)(2, flags[1])), 8, out);
    vstore2(shuffle(v, (uint2)(3, 0)), 9, out); // expect: uninitialized-use
    out[20] = as_long2(v).x + as_uchar16(v).sb;
    out[21] = as_long2(v).y; // expect: uninitialized-use
    out[22] = (float8)(v, 1, v.xyz).s4;
    out[23] = (convert_int4(v) * (int4)(1, 1, 1, flags[1])).w + ((int)v.w & flags[1]);
    out[24] = v.w * flags[1]; // expect: uninitialized-use
    float spare[4];
    vstore4(v, 0, spare);
    out[25] = vload2(0, spare + 1).y;
    out[26] = vload2(1, spare).y; // expect: uninitialized-use
}
//! kernel lanes
//! global 1
//! arg buffer float 27 zero
//! arg buffer int 2 values=-1,0
