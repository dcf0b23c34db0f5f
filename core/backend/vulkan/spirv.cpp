#include "backend/vulkan/spirv.h"

#include <map>

#include <spirv/attention.h>
#include <spirv/attention_pattern.h>
#include <spirv/elementwise.h>
#include <spirv/embed.h>
#include <spirv/guess_token.h>
#include <spirv/matmul.h>
#include <spirv/matmul_integer.h>
#include <spirv/matvec.h>
#include <spirv/matvec_integer.h>
#include <spirv/read_memory.h>
#include <spirv/rms_norm.h>
#include <spirv/rotate_store.h>
#include <spirv/round_inputs.h>
#ifdef LAMELLA_MATRIX_CORES
#include <spirv/attention_cooperative.h>
#include <spirv/matmul_cooperative.h>
#endif
#ifdef LAMELLA_MATRIX_CORES_2
#include <spirv/attention_cooperative2.h>
#endif

namespace lamella::vulkan {

std::span<const std::uint32_t> spirvOf(Shader shader) {
    static const std::map<Shader, std::span<const std::uint32_t>> built{
        {Shader::Embed, embed_spirv},
        {Shader::RmsNorm, rms_norm_spirv},
        {Shader::Elementwise, elementwise_spirv},
        {Shader::RotateStore, rotate_store_spirv},
        {Shader::MatVec, matvec_spirv},
        {Shader::MatVecInteger, matvec_integer_spirv},
        {Shader::RoundInputs, round_inputs_spirv},
        {Shader::MatMul, matmul_spirv},
        {Shader::MatMulInteger, matmul_integer_spirv},
        {Shader::Attention, attention_spirv},
        {Shader::AttentionPattern, attention_pattern_spirv},
        {Shader::GuessToken, guess_token_spirv},
        {Shader::ReadMemory, read_memory_spirv},
#ifdef LAMELLA_MATRIX_CORES
        {Shader::MatMulCooperative, matmul_cooperative_spirv},
        {Shader::AttentionCooperative, attention_cooperative_spirv},
#endif
#ifdef LAMELLA_MATRIX_CORES_2
        {Shader::AttentionCooperative2, attention_cooperative2_spirv},
#endif
    };
    return built.at(shader);
}

} // namespace lamella::vulkan
