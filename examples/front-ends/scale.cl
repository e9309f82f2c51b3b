kernel void scale(global uint *Data) {
  Data[get_local_id(0)] /= get_local_size(0);
}
