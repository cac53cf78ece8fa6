/* For --replay=twin and --record: copies what a launch has left in its memory. */
#pragma once

#include "layer/replay/capture.h"

/* Call right after the launch is enqueued. Fills `outputs` by the time that `ready`, which it moves, has ended. On
 * failure the capture is no longer whole. */
void outputs_take(struct capture *capture, struct launch *launch);

/* If other commands may have written beside the twin: takes their bytes out of `outputs`, by making those that the
 * original left alone equal to its results. */
void outputs_leave_out_others(struct capture *capture, const struct file *original);
