/* Two faults that clsan must find. `cells` is a sub-buffer with room behind it, so they do no harm if it does not. */
kernel void probe(global int *cells, global int *slot) {
    size_t i = get_global_id(0);
    cells[i + 1] = 1;
    *slot = (int)i;
}
