#include "tensor_file.h"

#include "base/error.h"
#include "base/letter_case.h"
#include "base/whole_file.h"
#include "base/wording.h"
#include "io/safetensors.h"

#include <algorithm>
#include <cctype>
#include <ostream>

namespace lamella {
namespace {

void writeNpy(std::ostream& stream, const TensorView& tensor, bool isVector) {
    constexpr std::string_view magic("\x93NUMPY\x01\x00", 8);
    constexpr std::size_t alignment = 64;
    std::string header = fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({})}}",
                                     isVector ? fmt::format("{},", tensor.columns)
                                              : fmt::format("{}, {}", tensor.rows, tensor.columns));
    header.append(alignment - 1 - (magic.size() + sizeof(std::uint16_t) + header.size()) % alignment, ' ');
    header += '\n';
    const auto length = static_cast<std::uint16_t>(header.size());
    (stream << magic).write(reinterpret_cast<const char*>(&length), sizeof length) << header;
    writeFloats(stream, tensor.values);
}

void writeCsv(std::ostream& stream, std::span<const float> values, std::uint32_t columns) {
    for (std::size_t index = 0; index < values.size(); ++index) {
        stream << fmt::format("{}{}", values[index], (index + 1) % columns == 0 ? '\n' : ',');
    }
}

} // namespace

TensorFormat tensorFormatOf(const std::filesystem::path& path) {
    const std::string extension = lowerCase(path.extension().string());
    if (extension != ".npy" && extension != ".csv") {
        throw Error(path, Core::tr("does not name a format for one tensor."),
                    Core::tr("End its name with .npy or .csv."));
    }
    return extension == ".npy" ? TensorFormat::Npy : TensorFormat::Csv;
}

void writeTensor(const Trace& trace, TapId tap, const std::filesystem::path& path) {
    const TensorFormat format = tensorFormatOf(path);
    const TensorView& tensor = trace.at(tap.tap, tap.layer);
    const bool isVector = infoOf(tap.tap).rows == Axis::None;
    writeWholeFile(path, [&](std::ostream& stream) {
        if (format == TensorFormat::Npy) {
            writeNpy(stream, tensor, isVector);
        } else {
            writeCsv(stream, tensor.values, isVector ? 1 : tensor.columns);
        }
    });
}

} // namespace lamella
