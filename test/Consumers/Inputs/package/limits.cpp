#include "subarch/Arch/Names.h"
#include "llvm/Support/raw_ostream.h"

int main(int, char **Argv) {
  llvm::ExitOnError Check;
  for (const subarch::Target &T : Check(subarch::parseTargets(Argv[1])))
    llvm::outs() << T.name() << ": " << T.Processor->MaxThreadsPerSM << '\n';
}
