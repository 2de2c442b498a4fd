// What the driver double exports for the runtime double, besides CUDA's own calls.
#ifndef DOUBLE_FAULTS_H
#define DOUBLE_FAULTS_H

// Counts a call, and returns the error that a test has planted for it, or 0.
int doubleObserveCall(const char* name);

#endif
