// Each thread solves a small system. Without a bound, AMD's compiler leaves
// room for 1024 threads, and the matrix does not fit the registers that remain.
constexpr int N = 9;

static __global__ void solve(const double *In, double *Out, int Count) {
  int S = blockIdx.x * blockDim.x + threadIdx.x;
  double M[N][N + 1];
#pragma unroll
  for (int Cell = 0; Cell < N * (N + 1); ++Cell)
    M[Cell / (N + 1)][Cell % (N + 1)] = In[Cell * Count + S];
#pragma unroll
  for (int Step = 0; Step < N * N; ++Step) {
    int Pivot = Step / N, Row = Step % N;
    double Factor = Row == Pivot ? 0 : M[Row][Pivot] / M[Pivot][Pivot];
#pragma unroll
    for (int Column = 0; Column <= N; ++Column)
      if (Column >= Pivot)
        M[Row][Column] -= Factor * M[Pivot][Column];
  }
#pragma unroll
  for (int Row = 0; Row < N; ++Row)
    Out[Row * Count + S] = M[Row][N] / M[Row][Row];
}

void launch(const double *In, double *Out, int Count) {
  solve<<<Count / 64, 64>>>(In, Out, Count);
}
