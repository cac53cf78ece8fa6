/* Reasons for leaving a launch unchecked that more than one module gives. */
#pragma once

#define REASON_NO_MEMORY "clsan ran out of memory"
#define REASON_UNKNOWN_MEMORY "an argument is memory that clsan did not see allocated"
#define REASON_IN_CALLBACK "it was launched inside an event callback, where its twin cannot be built"
