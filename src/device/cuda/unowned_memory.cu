/* A card's memory that belongs to no Device; see src/device/card_buffer.h. It comes from a
 * Device's pool, which CUDA keeps for as long as any of it is in use. */
#include <dlfcn.h>

#include "src/device/cuda/cuda.cuh"

/* Makes a call on a card, and then gives the calling program its own context back. */
template <typename Call> static const char *on_card(int card, Call call)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    if (!driver) {
        return dlerror();
    }
    CUcontext outer = nullptr;
    DRIVER_FUNCTION(driver, cuCtxGetCurrent)(&outer);
    cudaError_t result = cudaSetDevice(card);
    result = result == cudaSuccess ? call() : result;
    cudaGetLastError();
    DRIVER_FUNCTION(driver, cuCtxSetCurrent)(outer);
    dlclose(driver);
    return result == cudaSuccess ? nullptr : cudaGetErrorString(result);
}

const char *cuda_read_unowned(int card, void *target, const void *source, size_t bytes)
{
    return on_card(card, [=] { return cudaMemcpy(target, source, bytes, cudaMemcpyDeviceToHost); });
}

/* The calling program may have work queued that reads the memory, in any stream. */
void cuda_release_unowned(int card, void *memory)
{
    on_card(card, [=] {
        cudaDeviceSynchronize();
        return cudaFree(memory);
    });
}
