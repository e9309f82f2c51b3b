subarch_add_layer(Arch
  Arch/Arch.cpp
  Arch/Compatibility.cpp
  Arch/Detect.cpp
  Arch/Formats.cpp
  Arch/Installation.cpp
  Arch/NVCCFlags.cpp
  Arch/Names.cpp
  Arch/Occupancy.cpp
  Arch/PastedText.cpp
  Arch/Products.cpp
  Arch/Spelling.cpp
  Arch/Target.cpp
  Arch/Toolchain.cpp
  Arch/Words.cpp)
set(_paths "SUBARCH_LLVM_BINDIR=\"${LLVM_TOOLS_BINARY_DIR}\"")
foreach(dir LIBDIR INCLUDEDIR DATADIR)
  subarch_relative_path(_path "${SUBARCH_BINDIR}" "${SUBARCH_${dir}}")
  list(APPEND _paths "SUBARCH_${dir}=\"${_path}\"")
endforeach()
set_source_files_properties(Arch/Installation.cpp PROPERTIES
  COMPILE_DEFINITIONS "${_paths}")

subarch_add_layer(Facts
  Facts/FactsFile.cpp
  Facts/Files.cpp
  Facts/JSONReader.cpp
  Facts/LaunchFacts.cpp
  Facts/Profile.cpp
  Facts/Summary.cpp
  USES Arch)
find_path(SUBARCH_RAPIDJSON_DIR rapidjson/reader.h)
if(NOT SUBARCH_RAPIDJSON_DIR)
  message(FATAL_ERROR "Subarch needs RapidJSON's headers. On Debian and Ubuntu, "
    "install rapidjson-dev; or name their folder with -DSUBARCH_RAPIDJSON_DIR.")
endif()
target_include_directories(SubarchFacts SYSTEM PRIVATE
  "${SUBARCH_RAPIDJSON_DIR}")

subarch_add_layer(Analysis
  Analysis/CallerFacts.cpp
  Analysis/Candidates.cpp
  Analysis/DeviceEffects.cpp
  Analysis/DeviceModule.cpp
  Analysis/Diagnostics.cpp
  Analysis/ExactValues.cpp
  Analysis/HostKernels.cpp
  Analysis/HostSimplifier.cpp
  Analysis/LaunchBounds.cpp
  Analysis/LaunchMarkers.cpp
  Analysis/LaunchReads.cpp
  Analysis/LaunchSites.cpp
  Analysis/LaunchSlice.cpp
  Analysis/Launches.cpp
  Analysis/RecordedFacts.cpp
  Analysis/Registration.cpp
  Analysis/SizeValues.cpp
  Analysis/Stub.cpp
  USES Facts)

subarch_add_layer(Transforms
  Transforms/Annotate.cpp
  Transforms/Check.cpp
  Transforms/Confirmation.cpp
  Transforms/Copies.cpp
  Transforms/DeviceFunctions.cpp
  Transforms/Directives.cpp
  Transforms/Fold.cpp
  Transforms/GlobalIndices.cpp
  Transforms/Guard.cpp
  Transforms/Host.cpp
  Transforms/KernelFacts.cpp
  Transforms/KernelNames.cpp
  Transforms/LaunchWarnings.cpp
  Transforms/Proofs.cpp
  Transforms/Record.cpp
  Transforms/RegisterCaps.cpp
  Transforms/Remarks.cpp
  Transforms/Retarget.cpp
  Transforms/SecondIdentity.cpp
  Transforms/Substitute.cpp
  USES Analysis)

subarch_add_layer(Binary
  Binary/Containers.cpp
  Binary/Images.cpp
  Binary/Resources.cpp
  USES Arch)

subarch_add_layer(Driver
  Driver/CMakeQuirks.cpp
  Driver/CUDAJobs.cpp
  Driver/CacheKey.cpp
  Driver/ClangSession.cpp
  Driver/CommandLine.cpp
  Driver/DeviceJobs.cpp
  Driver/Driver.cpp
  Driver/EditedIR.cpp
  Driver/HostJob.cpp
  Driver/Inference.cpp
  Driver/Inputs.cpp
  Driver/Jobs.cpp
  Driver/Modes.cpp
  Driver/OptimizationRecords.cpp
  Driver/OwnFlags.cpp
  Driver/Plan.cpp
  Driver/PluginCheck.cpp
  Driver/RegisterFlags.cpp
  Driver/Report.cpp
  Driver/ScratchFolder.cpp
  Driver/StepBuilder.cpp
  Driver/TargetBuild.cpp
  USES Binary Facts)
target_compile_definitions(SubarchDriver PRIVATE SUBARCH_USES_CLANG)

# Linked into users' programs, which may be in C and have no sanitizer.
subarch_add_layer(Runtime Runtime/Recorder.cpp)
target_compile_options(SubarchRuntime PRIVATE -fno-exceptions -fno-sanitize=all)
