// A captured launch is given a larger block; the source never takes the kernel's address.
// ONLY: cuda
static __global__ void scale(float *x) { x[threadIdx.x] *= 2; }

int main() {
  float *x;
  cudaMalloc(&x, 1024 * sizeof(float));
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaGraph_t graph;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  scale<<<1, 128, 0, stream>>>(x);
  cudaStreamEndCapture(stream, &graph);

  cudaGraphNode_t node;
  size_t count = 1;
  cudaGraphGetNodes(graph, &node, &count);
  cudaKernelNodeParams params;
  cudaGraphKernelNodeGetParams(node, &params);
  params.blockDim.x = 512;
  cudaGraphKernelNodeSetParams(node, &params);

  cudaGraphExec_t exec;
  cudaGraphInstantiate(&exec, graph);
  cudaGraphLaunch(exec, stream);
}
