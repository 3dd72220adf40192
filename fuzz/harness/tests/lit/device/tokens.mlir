// RUN: exits 0 passfuzz run %s --effects --entry batch --arg "dense<4>" 2>&1 | FileCheck %s --check-prefix BATCH
// RUN: exits 0 passfuzz run %s --effects --entry data_edge --arg "dense<4>" 2>&1 | FileCheck %s --check-prefix DATA
// RUN: exits 1 passfuzz run %s --effects --entry half_a_batch --arg "dense<4>" 2>&1 | FileCheck %s --check-prefix RACE
// RUN: exits 1 passfuzz run %s --effects --entry same_channel --arg "dense<4>" 2>&1 | FileCheck %s --check-prefix CHANNEL

!t = tensor<i32>
!token = !mhlo.token

// The sends of one host compute need no order, and the trace lists them by index.
// BATCH: k_dtoh_0(dense<4>
// BATCH-NEXT: k_dtoh_1(dense<4>
func.func @batch(%x: !t) {
  %start = mhlo.create_token : !token
  %a = "mhlo.send"(%x, %start) {channel_handle = #mhlo.channel_handle<handle = 1, type = 2>, is_host_transfer = true,
    mhlo.frontend_attributes = {_xla_host_transfer_rendezvous = "k_dtoh_1"}} : (!t, !token) -> !token
  %b = "mhlo.send"(%x, %start) {channel_handle = #mhlo.channel_handle<handle = 2, type = 2>, is_host_transfer = true,
    mhlo.frontend_attributes = {_xla_host_transfer_rendezvous = "k_dtoh_0"}} : (!t, !token) -> !token
  return
}

// DATA: k_htod_0(
// DATA-NEXT: k_dtoh_0(
func.func @data_edge(%x: !t) {
  %start = mhlo.create_token : !token
  %got:2 = "mhlo.recv"(%start) {channel_handle = #mhlo.channel_handle<handle = 3, type = 3>, is_host_transfer = true,
    mhlo.frontend_attributes = {_xla_host_transfer_rendezvous = "k_htod_0"}} : (!token) -> (!t, !token)
  %sum = mhlo.add %got#0, %x : !t
  %a = "mhlo.send"(%sum, %start) {channel_handle = #mhlo.channel_handle<handle = 4, type = 2>, is_host_transfer = true,
    mhlo.frontend_attributes = {_xla_host_transfer_rendezvous = "k_dtoh_0"}} : (!t, !token) -> !token
  return
}

// RACE: race in mhlo.recv
func.func @half_a_batch(%x: !t) {
  %start = mhlo.create_token : !token
  %a = "mhlo.send"(%x, %start) {channel_handle = #mhlo.channel_handle<handle = 5, type = 2>, is_host_transfer = true,
    mhlo.frontend_attributes = {_xla_host_transfer_rendezvous = "k_dtoh_0"}} : (!t, !token) -> !token
  %b = "mhlo.send"(%x, %start) {channel_handle = #mhlo.channel_handle<handle = 6, type = 2>, is_host_transfer = true,
    mhlo.frontend_attributes = {_xla_host_transfer_rendezvous = "k_dtoh_1"}} : (!t, !token) -> !token
  %got:2 = "mhlo.recv"(%b) {channel_handle = #mhlo.channel_handle<handle = 7, type = 3>, is_host_transfer = true,
    mhlo.frontend_attributes = {_xla_host_transfer_rendezvous = "k_htod_0"}} : (!token) -> (!t, !token)
  return
}

// CHANNEL: another op also uses channel 8
func.func @same_channel(%x: !t) {
  %start = mhlo.create_token : !token
  %a = "mhlo.send"(%x, %start) {channel_handle = #mhlo.channel_handle<handle = 8, type = 2>, is_host_transfer = true,
    mhlo.frontend_attributes = {_xla_host_transfer_rendezvous = "a_dtoh_0"}} : (!t, !token) -> !token
  %b = "mhlo.send"(%x, %a) {channel_handle = #mhlo.channel_handle<handle = 8, type = 2>, is_host_transfer = true,
    mhlo.frontend_attributes = {_xla_host_transfer_rendezvous = "b_dtoh_0"}} : (!t, !token) -> !token
  return
}
