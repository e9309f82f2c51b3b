subarch_add_layer(Arch
  Arch/Arch.cpp
  Arch/Installation.cpp
  Arch/Names.cpp
  Arch/Spelling.cpp
  Arch/Target.cpp)
set_source_files_properties(Arch/Installation.cpp PROPERTIES
  COMPILE_DEFINITIONS "SUBARCH_LLVM_BINDIR=\"${LLVM_TOOLS_BINARY_DIR}\"")

subarch_add_layer(Facts
  Facts/FactsFile.cpp
  Facts/JSONReader.cpp
  Facts/LaunchFacts.cpp
  USES Arch)

subarch_add_layer(Analysis
  Analysis/CallerFacts.cpp
  Analysis/DeviceModule.cpp
  Analysis/Diagnostics.cpp
  Analysis/LaunchBounds.cpp
  Analysis/LaunchReads.cpp
  Analysis/RecordedFacts.cpp
  Analysis/Registration.cpp
  USES Facts)

subarch_add_layer(Transforms
  Transforms/Annotate.cpp
  Transforms/DeviceFunctions.cpp
  Transforms/Directives.cpp
  Transforms/Fold.cpp
  Transforms/KernelFacts.cpp
  Transforms/KernelNames.cpp
  Transforms/Retarget.cpp
  USES Analysis)

subarch_add_layer(Driver
  Driver/CommandLine.cpp
  Driver/Driver.cpp
  Driver/Inputs.cpp
  Driver/Jobs.cpp
  Driver/Plan.cpp
  Driver/PluginCheck.cpp
  Driver/StepBuilder.cpp
  Driver/Toolkits.cpp
  USES Facts)
target_compile_definitions(SubarchDriver PRIVATE SUBARCH_USES_CLANG)
