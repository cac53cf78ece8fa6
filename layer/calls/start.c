/* Puts the wrappers between the application and the driver. */
#include "layer/calls/calls.h"

#include "layer/process/locator.h"
#include "report/report.h"

void calls_start(const cl_icd_dispatch *next) {
    driver = *next;
    report_locate_with(locator_run);
    report_start();
}

void calls_wrap(cl_icd_dispatch *table) {
#define CALL(type, name, version, parameters, arguments) table->name = enter_##name;
#include "layer/process/driver_calls.h"
}
