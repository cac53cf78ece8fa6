// Correct: no proof shows that `spare` is set, so values are followed. The others are set within their own declarations.
int fill(int *row, int count) {
    for (int k = 0; k < count; k++) row[k] = k + 5;
    return count;
}
kernel void turn(global float *out, int count) {
    float cosine, sine = sincos(get_global_id(0) / 4.0f, &cosine);
    int spare[4], filled = fill(spare, count), first, second = (first = spare[1]) + 1;
    out[get_global_id(0)] = cosine - sine + spare[filled - 1] + first * second;
}
//! kernel turn
//! global 8
//! arg buffer float 8 zero
//! arg int 3
