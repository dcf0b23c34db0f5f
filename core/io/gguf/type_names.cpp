#include "io/gguf/type_names.h"

#include <fmt/core.h>

#include <map>

namespace lamella {

std::string ggufTensorType(std::uint32_t number) {
    static const std::map<std::uint32_t, std::string_view> names{
        {0, "F32"},       {1, "F16"},       {2, "Q4_0"},   {3, "Q4_1"},    {6, "Q5_0"},
        {7, "Q5_1"},      {8, "Q8_0"},      {9, "Q8_1"},   {10, "Q2_K"},   {11, "Q3_K"},
        {12, "Q4_K"},     {13, "Q5_K"},     {14, "Q6_K"},  {15, "Q8_K"},   {16, "IQ2_XXS"},
        {17, "IQ2_XS"},   {18, "IQ3_XXS"},  {19, "IQ1_S"}, {20, "IQ4_NL"}, {21, "IQ3_S"},
        {22, "IQ2_S"},    {23, "IQ4_XS"},   {24, "I8"},    {25, "I16"},    {26, "I32"},
        {27, "I64"},      {28, "F64"},      {29, "IQ1_M"}, {30, "BF16"},   {31, "Q4_0_4_4"},
        {32, "Q4_0_4_8"}, {33, "Q4_0_8_8"}, {34, "TQ1_0"}, {35, "TQ2_0"},  {39, "MXFP4"},
        {40, "NVFP4"},    {41, "Q1_0"}};
    const auto found = names.find(number);
    return found == names.end() ? fmt::format("type {}", number) : std::string(found->second);
}

std::string_view ggufMixName(std::uint32_t fileType) {
    static const std::map<std::uint32_t, std::string_view> names{
        {10, "Q2_K"},   {11, "Q3_K_S"}, {12, "Q3_K_M"}, {13, "Q3_K_L"}, {14, "Q4_K_S"}, {15, "Q4_K_M"},
        {16, "Q5_K_S"}, {17, "Q5_K_M"}, {18, "Q6_K"},   {21, "Q2_K_S"}, {30, "IQ4_XS"}};
    const auto found = names.find(fileType);
    return found == names.end() ? std::string_view() : found->second;
}

} // namespace lamella
