#include "tools/command/command.h"

int main(int argc, char** argv) {
  return haliflow::command::run_command({argv, argv + argc});
}
