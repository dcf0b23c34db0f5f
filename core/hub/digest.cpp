#include "hub/digest.h"

#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <fstream>
#include <memory>
#include <vector>

namespace lamella::hub {

constexpr std::size_t gitDigits = 40;
constexpr std::size_t lfsDigits = 64;

bool isDigest(std::string_view text) {
    return (text.size() == gitDigits || text.size() == lfsDigits) &&
           text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

bool matchesDigest(const std::filesystem::path& file, const std::string& digest, const Progress& progress) {
    const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> hash(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    EVP_DigestInit_ex(hash.get(), digest.size() == gitDigits ? EVP_sha1() : EVP_sha256(), nullptr);
    if (digest.size() == gitDigits) {
        const std::string header = fmt::format("blob {}", std::filesystem::file_size(file));
        EVP_DigestUpdate(hash.get(), header.c_str(), header.size() + 1);
    }
    std::ifstream stream(file, std::ios::binary);
    std::vector<char> chunk(std::size_t{1} << 20U);
    while (stream.read(chunk.data(), std::ssize(chunk)).gcount() > 0) {
        progress.throwIfCancelled();
        EVP_DigestUpdate(hash.get(), chunk.data(), static_cast<std::size_t>(stream.gcount()));
    }
    std::vector<unsigned char> bytes(digest.size() / 2);
    EVP_DigestFinal_ex(hash.get(), bytes.data(), nullptr);
    return fmt::format("{:02x}", fmt::join(bytes, "")) == digest;
}

} // namespace lamella::hub
