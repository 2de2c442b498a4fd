// The C contender as a process. Arguments: pinned or pageable, the PTX file, gpu or test-driver,
// and serve, program or start.

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "plain.h"

static void serve(void) {
  setlinebuf(stdout);
  printf("= %d\n", getpid());
  char line[128];
  while (fgets(line, sizeof line, stdin)) {
    double figures[2];
    int count = plain_answer(line, figures);
    printf("=");
    for (int i = 0; i < count; i++) printf(" %f", figures[i]);
    printf("\n");
  }
}

int main(int count, char** arguments) {
  require(count == 5, "usage: plain pinned|pageable PTX gpu|test-driver serve|program|start");
  bool serving = !strcmp(arguments[4], "serve"), pinned = !strcmp(arguments[1], "pinned");
  plain_open(arguments[2], arguments[3], serving ? LARGEST_COPY : PROGRAM_BYTES, pinned);
  if (serving) serve();
  if (!strcmp(arguments[4], "program")) plain_program();
  return 0;
}
