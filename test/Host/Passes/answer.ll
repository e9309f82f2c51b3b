; RUN: %opt -passes='subarch-answer<out=-;private-templates>' -disable-output %S/Inputs/host.ll | FileCheck %s
; CHECK: "Launches": [
; CHECK: "Grid": "4,1,1"
; CHECK: "Name": "_Z4fillIiEvi"
; CHECK: "NeedsPrivateStub": true
