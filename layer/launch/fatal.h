/* Collects the launches that are pending when the host aborts or crashes, before the signal takes its course. */
#pragma once

/* Call once a launch is pending. */
void fatal_watch(void);
