id: code-deepgemm-sm100-bf16
title: "DeepGEMM: BF16 GEMM for SM100"
url: https://github.com/deepseek-ai/DeepGEMM/blob/54e22612409371d6364144b69086735beb54e98b/deep_gemm/include/deep_gemm/impls/sm100_bf16_gemm.cuh
locator: "Lines 402 to 404"
summary: "Its epilogue leaves each warp's lanes out of the address in tensor memory."
