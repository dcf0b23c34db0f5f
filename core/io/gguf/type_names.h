#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace lamella {

/// A tensor's type, whether or not Lamella reads it: "Q4_K", "IQ2_XS", or "type 99".
std::string ggufTensorType(std::uint32_t number);

/// The mix of types that a `general.file_type` stands for, such as "Q4_K_M". Empty if it is not a mix.
std::string_view ggufMixName(std::uint32_t fileType);

} // namespace lamella
