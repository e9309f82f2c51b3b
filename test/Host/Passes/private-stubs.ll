; RUN: rm -rf %t && split-file %s %t && cd %t
; DEFINE: %{run} = %opt -S %S/Inputs/host.ll -passes
; RUN: %{run}='subarch-private-stubs<plan=needs.json>' | FileCheck %s --check-prefix=PRIVATE
; PRIVATE: define internal void @_Z19__device_stub__fillIiEvi(i32 %n) {

; A stub that files may share needs a target's request, even in a whole program.
; RUN: %{run}='subarch-private-stubs<plan=silent.json;whole-program>' | FileCheck %s --check-prefix=SHARED
; SHARED: define linkonce_odr dso_local void @_Z19__device_stub__fillIiEvi(i32 %n) comdat

; RUN: not %{run}='subarch-private-stubs<plan=missing.json>' 2>&1 | FileCheck %s --check-prefix=MISSING
; MISSING: error: subarch: cannot read 'missing.json'

;--- needs.json
{"version": 1, "Kernels": [{"Name": "_Z4fillIiEvi", "NeedsPrivateStub": true}]}
;--- silent.json
{"version": 1}
