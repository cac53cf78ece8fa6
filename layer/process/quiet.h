/* Keeps a driver's compiler from writing to the standard streams, on the calling thread alone. */
#pragma once

void quiet_begin(void);
void quiet_end(void);
