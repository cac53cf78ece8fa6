/* Reasons for leaving a launch unchecked that more than one module gives. */
#pragma once

#define REASON_NO_MEMORY "clsan ran out of memory"
