// An unset member goes through a struct's copy, a call and a return. Its neighbours, which are set, go the same way.
typedef struct { char tag; float2 place; int weights[3]; } body;
body moved(body old, float by) { old.place += by; return old; }
void weigh(body *it, int count) { for (int k = 0; k < count; k++) it->weights[k] = k; }
int pick(int a, int b, bool first) { return first ? a : b; }
kernel void advance(global float *out, global body *bodies, int count) {
    body own;
    own.tag = 1;
    own.place.x = get_global_id(0);
    weigh(&own, count);
    body next = moved(own, 0.5f), pair[2] = {{0, {1, 2}, {1, own.weights[2], 3}}, next};
    global float *mine = out + 8 * get_global_id(0);
    mine[0] = next.place.x + next.tag + moved(next, 1).tag;
    mine[1] = next.place.y; // expect: uninitialized-use
    mine[2] = pick(next.weights[1], next.weights[2], true);
    mine[3] = pick(next.weights[1], next.weights[2], false); // expect: uninitialized-use
    mine[4] = moved(own, 2).place.y; // expect: uninitialized-use
    mine[5] = pair[0].weights[0] + pair[1].place.x;
    mine[6] = pair[0].weights[1]; // expect: uninitialized-use
    bodies[get_global_id(0)] = next; // expect: uninitialized-use
    next.place.y = next.weights[2] = 0;
    bodies[get_global_id(0)] = next;
}
//! kernel advance
//! global 4
//! arg buffer float 32 zero
//! arg buffer int 32 zero
//! arg int 2
