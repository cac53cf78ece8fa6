// Labels each test for clsan, and fails those that have a finding. Without clsan it does nothing.
#pragma once

#include <clsan.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

class ClsanListener : public testing::EmptyTestEventListener {
    uint64_t first = 0;

    void OnTestStart(const testing::TestInfo &test) override {
        first = clsan_wait().findings;
        clsan_label((std::string(test.test_suite_name()) + "." + test.name()).c_str());
    }

    // Listeners end in reverse order, so the printer sees these failures.
    void OnTestEnd(const testing::TestInfo &test) override {
        for (uint64_t index = first, end = clsan_wait().findings; index < end; index++) {
            char *text = clsan_finding(index, CLSAN_TEXT);
            ADD_FAILURE_AT(test.file(), test.line()) << text;
            std::free(text);
        }
        clsan_label(nullptr);
    }
};
