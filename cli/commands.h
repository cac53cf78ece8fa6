/* The commands. Each takes the words after its name, and returns the exit status. */
#pragma once

int command_run(char **words);
int command_report(char **words);
int command_rerun(char **words);
int command_doctor(char **words);
int command_register(char **words);
int command_unregister(char **words);
