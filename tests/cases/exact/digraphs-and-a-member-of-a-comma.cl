//! kernel k
//! global 1
//! arg buffer int 4 iota
typedef struct <% int cells<:2:>; %> Row;
kernel void k(global int *out) <%
    Row row = <% <% 3, sizeof "<% :>" %> %>;
    out<:0:> = (out[3]++, row).cells<:out[1]:>;
    out[1] = (out[3]++, row).cells[out[2]]; // expect: out-of-bounds
%>
