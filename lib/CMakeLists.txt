# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# A private header in another folder is named from here.
set(CMAKE_INCLUDE_CURRENT_DIR ON)

subarch_add_layer(Support
  Support/Files.cpp
  Support/JSONReader.cpp
  Support/Options.cpp
  Support/ScratchFolder.cpp
  Support/Spelling.cpp
  HEADERS Support)
find_path(SUBARCH_RAPIDJSON_DIR rapidjson/reader.h)
if(NOT SUBARCH_RAPIDJSON_DIR)
  message(FATAL_ERROR "Subarch needs RapidJSON's headers. On Debian and Ubuntu, "
    "install rapidjson-dev; or name their folder with -DSUBARCH_RAPIDJSON_DIR.")
endif()
target_include_directories(SubarchSupport SYSTEM PRIVATE
  "${SUBARCH_RAPIDJSON_DIR}")
# RapidJSON 1.1 adds to a null pointer to learn that its stack must grow.
if(SUBARCH_SANITIZE)
  set_source_files_properties(Support/JSONReader.cpp PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=pointer-overflow)
endif()

subarch_add_layer(Arch
  Arch/Arch.cpp
  Arch/Compatibility.cpp
  Arch/Detect.cpp
  Arch/Installation.cpp
  Arch/Occupancy.cpp
  Arch/Target.cpp
  Arch/Toolchain.cpp
  Arch/Names/Dialects.cpp
  Arch/Names/Formats.cpp
  Arch/Names/NVCCFlags.cpp
  Arch/Names/Names.cpp
  Arch/Names/PastedText.cpp
  Arch/Names/Products.cpp
  Arch/Names/SingleWordNames.cpp
  Arch/Names/ToolOutput.cpp
  USES Support HEADERS Support)
set(_paths "SUBARCH_LLVM_BINDIR=\"${LLVM_TOOLS_BINARY_DIR}\"")
subarch_relative_path(_path "${SUBARCH_LIBEXECDIR}" "${SUBARCH_BINDIR}")
list(APPEND _paths "SUBARCH_BINDIR=\"${_path}\"")
foreach(dir LIBDIR LIBEXECDIR INCLUDEDIR DATADIR)
  subarch_relative_path(_path "${SUBARCH_BINDIR}" "${SUBARCH_${dir}}")
  list(APPEND _paths "SUBARCH_${dir}=\"${_path}\"")
endforeach()
set_source_files_properties(Arch/Installation.cpp PROPERTIES
  COMPILE_DEFINITIONS "${_paths}")

subarch_add_layer(Facts
  Facts/EntryIndex.cpp
  Facts/FactsFile.cpp
  Facts/LaunchFacts.cpp
  Facts/LaunchFailure.cpp
  Facts/LaunchValue.cpp
  Facts/Obstacle.cpp
  Facts/PTXDirectives.cpp
  Facts/Polynomial.cpp
  Facts/Profile.cpp
  Facts/Silence.cpp
  Facts/Sizes.cpp
  Facts/SourceNames.cpp
  Facts/Kinds/ArgumentFacts.cpp
  Facts/Kinds/ClusterFacts.cpp
  Facts/Kinds/ConditionFacts.cpp
  Facts/Kinds/ResidencyFacts.cpp
  Facts/Kinds/SizeFacts.cpp
  USES Arch HEADERS Support)

subarch_add_layer(Model Model/Exchange.cpp Model/SizeFlow.cpp
  USES Facts HEADERS Support)

subarch_add_layer(Decide
  Decide/Advice.cpp
  Decide/BrokenFacts.cpp
  Decide/Compare.cpp
  Decide/Copies.cpp
  Decide/DirectiveChoice.cpp
  Decide/FailingSizes.cpp
  Decide/Findings.cpp
  Decide/Project.cpp
  Decide/Proofs.cpp
  Decide/Remarks.cpp
  Decide/Revise.cpp
  Decide/StatedFacts.cpp
  USES Model HEADERS Support)

subarch_add_layer(Analysis
  Analysis/Diagnostics.cpp
  Analysis/Device/ArgumentReads.cpp
  Analysis/Device/Assumptions.cpp
  Analysis/Device/CallerFacts.cpp
  Analysis/Device/DeviceEffects.cpp
  Analysis/Device/DeviceModule.cpp
  Analysis/Device/Formulas.cpp
  Analysis/Device/KernelReader.cpp
  Analysis/Device/LaunchBounds.cpp
  Analysis/Device/LaunchReads.cpp
  Analysis/Device/RecordedFacts.cpp
  Analysis/Device/Registration.cpp
  Analysis/Host/AddressFlow.cpp
  Analysis/Host/ClosedProgram.cpp
  Analysis/Host/CopyCandidates.cpp
  Analysis/Host/ExactValues.cpp
  Analysis/Host/Graphs.cpp
  Analysis/Host/HostKernels.cpp
  Analysis/Host/HostSimplifier.cpp
  Analysis/Host/KernelChoices.cpp
  Analysis/Host/LaunchArguments.cpp
  Analysis/Host/LaunchCall.cpp
  Analysis/Host/LaunchMarkers.cpp
  Analysis/Host/LaunchSites.cpp
  Analysis/Host/LaunchSlice.cpp
  Analysis/Host/Launches.cpp
  Analysis/Host/OpenMPLaunches.cpp
  Analysis/Host/ProgramInputs.cpp
  Analysis/Host/SampleLaunches.cpp
  Analysis/Host/SizeValues.cpp
  Analysis/Host/Stub.cpp
  Analysis/Host/StubValues.cpp
  Analysis/Host/VariableContents.cpp
  Analysis/Host/WarpQueries.cpp
  USES Model HEADERS IR)

subarch_add_layer(Transforms
  Transforms/Reciprocal.cpp
  Transforms/Device/Addresses.cpp
  Transforms/Device/Annotate.cpp
  Transforms/Device/Apply.cpp
  Transforms/Device/Batches.cpp
  Transforms/Device/Branches.cpp
  Transforms/Device/Check.cpp
  Transforms/Device/Conditions.cpp
  Transforms/Device/Copies.cpp
  Transforms/Device/Costs.cpp
  Transforms/Device/DeviceFunctions.cpp
  Transforms/Device/Directives.cpp
  Transforms/Device/Divisions.cpp
  Transforms/Device/Fold.cpp
  Transforms/Device/GlobalIndices.cpp
  Transforms/Device/Hiding.cpp
  Transforms/Device/KernelFacts.cpp
  Transforms/Device/LaneDistance.cpp
  Transforms/Device/LinearAddress.cpp
  Transforms/Device/Merge.cpp
  Transforms/Device/Promises.cpp
  Transforms/Device/RegisterCaps.cpp
  Transforms/Device/Retarget.cpp
  Transforms/Device/Simplify.cpp
  Transforms/Device/Steps.cpp
  Transforms/Device/Streams.cpp
  Transforms/Device/Substitute.cpp
  Transforms/Device/WarpOrder.cpp
  Transforms/Device/WideCopies.cpp
  Transforms/Host/Foreign.cpp
  Transforms/Host/Guard.cpp
  Transforms/Host/KernelHooks.cpp
  Transforms/Host/LaunchTest.cpp
  Transforms/Host/Preload.cpp
  Transforms/Host/Record.cpp
  Transforms/Host/Registration.cpp
  Transforms/Host/Stubs.cpp
  USES Analysis Decide HEADERS IR)

subarch_add_layer(Binary
  Binary/Containers.cpp
  Binary/FactsCheck.cpp
  Binary/FileMatch.cpp
  Binary/Images.cpp
  Binary/KPack.cpp
  Binary/Kernels.cpp
  Binary/Resources.cpp
  USES Facts HEADERS Support)

subarch_add_layer(PTX
  PTX/Arithmetic.cpp
  PTX/Constants.cpp
  PTX/Effects.cpp
  PTX/Module.cpp
  PTX/RegisterFlow.cpp
  PTX/Rewrite.cpp
  USES Model HEADERS Support)

subarch_add_layer(Report
  Report/Report.cpp
  Report/ReportFolder.cpp
  USES Decide HEADERS Support)

subarch_add_layer(Command
  Command/ClangFlags.cpp
  Command/CommandLine.cpp
  Command/EditedIR.cpp
  Command/Inputs.cpp
  Command/NVCCOptions.cpp
  Command/OwnFlags.cpp
  Command/RegisterCap.cpp
  Command/SoleSource.cpp
  USES Model HEADERS Clang)
target_compile_definitions(SubarchCommand PUBLIC SUBARCH_USES_CLANG)

subarch_add_layer(Backend
  Backend/Backend.cpp
  Backend/Clang/CUDAJobs.cpp
  Backend/Clang/ClangBackend.cpp
  Backend/Clang/ClangSession.cpp
  Backend/Clang/HostAction.cpp
  Backend/Clang/JobEdits.cpp
  Backend/Clang/JobRequests.cpp
  Backend/Clang/Macros.cpp
  Backend/Clang/OptimizationRecords.cpp
  Backend/Clang/PausedJob.cpp
  Backend/Clang/PluginCheck.cpp
  Backend/Clang/Printer.cpp
  Backend/Clang/RunStep.cpp
  Backend/Clang/SourceJobs.cpp
  Backend/Clang/StepBuilder.cpp
  Backend/Clang/Steps.cpp
  Backend/NVCC/Disguise.cpp
  Backend/NVCC/DryRun.cpp
  Backend/NVCC/EvaluationOrder.cpp
  Backend/NVCC/HostReader.cpp
  Backend/NVCC/HostView.cpp
  Backend/NVCC/NVCCBackend.cpp
  Backend/NVCC/Pairing.cpp
  Backend/NVCC/Specializer.cpp
  Backend/NVCC/StubFile.cpp
  USES Binary Command PTX Transforms HEADERS Clang)

subarch_add_layer(Driver
  Driver/CMakeQuirks.cpp
  Driver/CacheKey.cpp
  Driver/Driver.cpp
  Driver/HIPCCDriver.cpp
  Driver/MisreadFlags.cpp
  Driver/Results.cpp
  Driver/Wrapper/BuildTools.cpp
  Driver/Wrapper/Interception.cpp
  Driver/Wrapper/Invocation.cpp
  Driver/Wrapper/Wrapper.cpp
  USES Backend Report HEADERS Clang)

subarch_add_layer(Scan
  Scan/Baseline.cpp
  Scan/ClangCommand.cpp
  Scan/Compiler.cpp
  Scan/Configurations.cpp
  Scan/Database.cpp
  Scan/Edits.cpp
  Scan/Fixes.cpp
  Scan/HostParse.cpp
  Scan/NVCCArguments.cpp
  Scan/NVCCCommand.cpp
  Scan/NVCCReading.cpp
  Scan/Output.cpp
  Scan/Replace.cpp
  Scan/SARIF.cpp
  Scan/Scan.cpp
  Scan/Settings.cpp
  Scan/Survey.cpp
  Scan/Tree.cpp
  Scan/Workers.cpp
  Scan/Sizes/FlowReader.cpp
  Scan/Sizes/FormulaReader.cpp
  Scan/Sizes/FunctionBody.cpp
  Scan/Sizes/Hazards.cpp
  USES Driver HEADERS Clang)

# Linked into users' programs, which may be in C and have no sanitizer.
subarch_add_layer(Runtime Runtime/Recorder.cpp)
target_compile_options(SubarchRuntime PRIVATE -fno-exceptions -fno-sanitize=all)
