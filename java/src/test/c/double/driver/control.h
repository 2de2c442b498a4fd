#ifndef DOUBLE_CONTROL_H
#define DOUBLE_CONTROL_H

#include "double.h"

// Commands arrive as the name given to cuModuleGetGlobal, and answer through its size.
bool control_is_command(const char* name);
CUresult control_run(const char* name, size_t* result);
int control_setting(const char* variable, int otherwise);

#endif
