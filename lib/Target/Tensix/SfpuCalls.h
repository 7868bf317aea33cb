//===- SfpuCalls.h - TT-Metalium's name for each SFPU function ------------===//

#ifndef LOGOS_LIB_TARGET_TENSIX_SFPUCALLS_H
#define LOGOS_LIB_TARGET_TENSIX_SFPUCALLS_H

#include "logos/Dialect/Tensix/IR/TensixOps.h"

namespace logos::tensix {

struct SfpuCall {
  Sfpu function;
  /// Under `api/compute`.
  llvm::StringRef header;
  /// Both take these template arguments. The init is `<name>_init` if not
  /// given.
  llvm::StringRef name, arguments, init;
};

// clang-format off
inline constexpr SfpuCall kSfpuCalls[] = {
    {Sfpu::Fill, "eltwise_unary/fill", "fill_tile_bitcast", "", "fill_tile_init"},
    {Sfpu::Abs, "compute_kernel_api", "abs_tile"},
    {Sfpu::Neg, "eltwise_unary/negative", "negative_tile"},
    {Sfpu::Relu, "eltwise_unary/relu", "relu_tile"},
    {Sfpu::Exp, "eltwise_unary/exp", "exp_tile"},
    {Sfpu::Exp2, "compute_kernel_api", "exp2_tile"},
    {Sfpu::Log, "compute_kernel_api", "log_tile"},
    {Sfpu::Sqrt, "eltwise_unary/sqrt", "sqrt_tile"},
    {Sfpu::Rsqrt, "eltwise_unary/rsqrt", "rsqrt_tile"},
    {Sfpu::Tanh, "compute_kernel_api", "tanh_tile"},
    // Its default is a coarse approximation.
    {Sfpu::Erf, "eltwise_unary/erf_erfc", "erf_tile", "<false>"},
    {Sfpu::Sin, "eltwise_unary/trigonometry", "sin_tile"},
    {Sfpu::Cos, "eltwise_unary/trigonometry", "cos_tile"},
    {Sfpu::RoundBf16, "eltwise_unary/typecast", "typecast_tile",
     "<uint32_t(DataFormat::Float32), uint32_t(DataFormat::Float16_b)>"},
    {Sfpu::AddScalar, "eltwise_unary/binop_with_scalar", "add_unary_tile", "",
     "binop_with_scalar_tile_init"},
    {Sfpu::MulScalar, "eltwise_unary/binop_with_scalar", "mul_unary_tile", "",
     "binop_with_scalar_tile_init"},
    {Sfpu::RowSum, "compute_kernel_api",
     "sfpu_reduce<PoolType::SUM, dst_format, ReduceDim::REDUCE_ROW>", "",
     "sfpu_reduce_init<PoolType::SUM, dst_format>"},
    {Sfpu::RowMax, "compute_kernel_api",
     "sfpu_reduce<PoolType::MAX, dst_format, ReduceDim::REDUCE_ROW>", "",
     "sfpu_reduce_init<PoolType::MAX, dst_format>"},
    {Sfpu::Copy, "copy_dest_values", "copy_dest_values<dst_format>", "",
     "copy_dest_values_init"},
    // By default these two cut their result to a bf16 Dst.
    {Sfpu::Add, "eltwise_binary_sfpu",
     "add_binary_tile<ckernel::DstRoundingMode::NearestEven>", "", "add_binary_tile_init"},
    {Sfpu::Sub, "eltwise_binary_sfpu",
     "sub_binary_tile<ckernel::DstRoundingMode::NearestEven>", "", "sub_binary_tile_init"},
    {Sfpu::Mul, "eltwise_binary_sfpu", "mul_binary_tile"},
    {Sfpu::Div, "eltwise_binary_sfpu", "div_binary_tile"},
    {Sfpu::Pow, "eltwise_binary_sfpu", "power_binary_tile"},
    {Sfpu::Max, "binary_max_min", "binary_max_tile"},
    {Sfpu::Min, "binary_max_min", "binary_min_tile"},
    {Sfpu::Lt, "eltwise_binary_sfpu", "lt_binary_tile"},
    {Sfpu::Le, "eltwise_binary_sfpu", "le_binary_tile"},
    {Sfpu::Eq, "eltwise_binary_sfpu", "eq_binary_tile"},
    {Sfpu::Ne, "eltwise_binary_sfpu", "ne_binary_tile"},
    {Sfpu::Where, "eltwise_unary/where", "where_tile<dst_format>", "",
     "where_tile_init"},
    {Sfpu::FillInt, "eltwise_unary/fill", "fill_tile_int<dst_format>", "",
     "fill_tile_init"},
    {Sfpu::ReluInt, "eltwise_unary/relu", "relu_tile_int32", "", "relu_tile_init"},
    {Sfpu::MaskInt, "eltwise_unary/bitwise", "bitwise_and_tile<DataFormat::Int32>", "",
     "bitwise_and_tile_init"},
    {Sfpu::ShiftInt, "eltwise_unary/shift", "right_shift_tile<dst_format>", "",
     "right_shift_tile_init"},
    {Sfpu::ShiftLeftInt, "eltwise_unary/shift", "left_shift_tile<DataFormat::Int32>", "",
     "left_shift_tile_init"},
    {Sfpu::AddInt, "add_int_sfpu", "add_int_tile<dst_format>", "",
     "add_int_tile_init"},
    {Sfpu::SubInt, "sub_int_sfpu", "sub_int_tile<dst_format>", "",
     "sub_int_tile_init"},
    {Sfpu::XorInt, "binary_bitwise_sfpu", "bitwise_xor_binary_tile<DataFormat::Int32>", "",
     "binary_bitwise_tile_init"},
};
// clang-format on
static_assert(std::size(kSfpuCalls) == getMaxEnumValForSfpu() + 1);

inline const SfpuCall &getSfpuCall(Sfpu function) {
  return *std::ranges::find(kSfpuCalls, function, &SfpuCall::function);
}

} // namespace logos::tensix

#endif // LOGOS_LIB_TARGET_TENSIX_SFPUCALLS_H
