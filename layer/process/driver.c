#include "layer/process/driver.h"

struct _cl_icd_dispatch driver;
