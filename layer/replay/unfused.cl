/* Goes before a source to round its arithmetic another way that is just as right. */
#pragma OPENCL FP_CONTRACT OFF
