/* The commands. Each takes the arguments after its name, and returns the exit status. */
#pragma once

int command_run(char **args);
int command_report(char **args);
int command_rerun(char **args);
int command_compare(char **args);
int command_doctor(char **args);
int command_register(char **args);
int command_unregister(char **args);
