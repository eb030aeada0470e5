// haliflow-example-device-memory FIRST SECOND OUT.flo: flow on the application's own device memory
// and stream. Uploads, solver and download are queued in order, and waited for once.

#include <cuda_runtime_api.h>
#include <haliflow/haliflow.h>

#include <iostream>
#include <stdexcept>

namespace hf = haliflow;

namespace {

constexpr int kSkipped = 77;

void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error(cudaGetErrorString(status));
  }
}

hf::MutableImageView allocate_on_gpu(const hf::ImageFormat& format) {
  void* data = nullptr;
  std::size_t pitch = 0;
  check(cudaMallocPitch(&data, &pitch, hf::Strides::interleaved(format).row, format.height));
  return {data, format, hf::Strides::interleaved(format, pitch), hf::Location::cuda(0)};
}

void enqueue_copy(const hf::ImageView& from, const hf::MutableImageView& to, cudaStream_t stream) {
  check(cudaMemcpy2DAsync(to.data(), to.strides().row, from.data(), from.strides().row,
                          from.width() * from.strides().pixel, from.height(), cudaMemcpyDefault,
                          stream));
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) {
    std::cerr << "usage: haliflow-example-device-memory FIRST SECOND OUT.flo\n";
    return 2;
  }
  if (int count = 0; cudaGetDeviceCount(&count) != cudaSuccess || count == 0) {
    std::cerr << "skipped: there is no GPU\n";
    return kSkipped;
  }
  const hf::Image first = hf::read_image(argv[1]);
  const hf::Image second = hf::read_image(argv[2]);
  const hf::Image flow(hf::flow_format(first.width(), first.height()));

  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  const hf::MutableImageView gpu_first = allocate_on_gpu(first.format());
  const hf::MutableImageView gpu_second = allocate_on_gpu(second.format());
  const hf::MutableImageView gpu_flow = allocate_on_gpu(flow.format());

  hf::TvL1 solver(hf::Device::cuda(0));
  enqueue_copy(first, gpu_first, stream);
  enqueue_copy(second, gpu_second, stream);
  solver.enqueue(gpu_first, gpu_second, gpu_flow, hf::Stream(stream));
  enqueue_copy(gpu_flow, flow, stream);
  check(cudaStreamSynchronize(stream));
  hf::write_flow(argv[3], flow);

  for (const hf::MutableImageView& image : {gpu_first, gpu_second, gpu_flow}) {
    check(cudaFree(image.data()));
  }
  check(cudaStreamDestroy(stream));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
