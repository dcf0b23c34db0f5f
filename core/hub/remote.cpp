#include "hub/remote.h"

#include "base/wording.h"
#include "hub/digest.h"
#include "hub/settings.h"
#include "hub/waiting.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <fstream>
#include <utility>

namespace lamella::hub {
namespace {

constexpr int redirectLimit = 10;
constexpr int retryLimit = 3;
constexpr const char* mirrorAdvice =
    Core::trLater("Check that HF_ENDPOINT is a Hugging Face mirror and that no sign-in page is in the way.");

/// Repeats `attempt` after a passing failure, for as long as `reached` still rises.
template <typename Attempt>
auto retrying(
    const Attempt& attempt, const Progress& progress,
    const std::function<std::uint64_t()>& reached = [] { return 0; }) {
    std::uint64_t furthest = 0;
    for (int failures = 0;; ++failures) {
        try {
            return attempt();
        } catch (const TransientError&) {
            if (reached() > furthest) {
                furthest = reached();
                failures = 0;
            }
            if (failures == retryLimit) {
                throw;
            }
        }
        pause(std::chrono::milliseconds(100 << (2 * failures)), progress);
    }
}

std::optional<std::uint64_t> firstNumberIn(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
    std::uint64_t number = 0;
    const bool parsed = std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc();
    return parsed ? std::optional(number) : std::nullopt;
}

std::string bareEtag(std::string etag) {
    etag.erase(0, etag.starts_with("W/") ? 2 : 0);
    std::erase(etag, '"');
    return etag;
}

/// A server's own words, without anything that a terminal would obey.
std::string quoteServer(std::string message) {
    std::erase_if(message, [](unsigned char letter) { return letter < ' ' || letter > '~'; });
    return message.empty() ? "" : fmt::format(": \"{:.300}\"", message);
}

} // namespace

std::uint64_t sizeOnDisk(const std::filesystem::path& path) {
    return std::filesystem::is_regular_file(path) ? std::filesystem::file_size(path) : 0;
}

Remote::Remote(std::string hubId) : hubId_(std::move(hubId)), endpoint_(endpoint()), token_(accessToken()) {
    if (offline()) {
        throw Error(
            Core::tr("{} cannot be downloaded in offline mode.", hubId_),
            Core::tr(
                "Unset HF_HUB_OFFLINE and TRANSFORMERS_OFFLINE, or choose a model that is already here."));
    }
}

std::string Remote::urlOf(const std::string& revision, const std::string& name) const {
    std::string url = fmt::format("{}/{}/resolve/{}", endpoint_, hubId_, revision);
    for (const std::filesystem::path& part : std::filesystem::path(name)) {
        url += '/' + escapeForUrl(part);
    }
    return url;
}

HttpResponse Remote::follow(HttpRequest request, const Progress& progress,
                            const std::function<bool(const HttpResponse&)>& enough) const {
    for (int hop = 0; hop <= redirectLimit; ++hop) {
        request.bearerToken = originOf(request.url) == originOf(endpoint_) ? token_ : "";
        HttpResponse response = send(request, progress.stop);
        if ((enough && enough(response)) || response.redirect.empty()) {
            return response;
        }
        if (request.url.starts_with("https:") && !response.redirect.starts_with("https:")) {
            break;
        }
        request.url = response.redirect;
    }
    throw Error(Core::tr("The server redirects {} endlessly or to an unencrypted address.", hubId_),
                Core::tr("Check HF_ENDPOINT and any proxy."));
}

Listing Remote::list(const Progress& progress) const {
    const auto attempt = [&] {
        constexpr std::size_t longestList = std::size_t{16} << 20U;
        const auto unreadable = [&] {
            return Error(Core::tr("The server's list of the files of {} cannot be read.", hubId_),
                         Core::translated(mirrorAdvice));
        };
        std::string body;
        const auto onBody = [&](const HttpResponse&, std::string_view bytes) {
            if (body.append(bytes).size() > longestList) {
                throw unreadable();
            }
        };
        const HttpResponse response =
            follow({.url = endpoint_ + "/api/models/" + hubId_, .onBody = onBody}, progress);
        if (!response.succeeded()) {
            refuse(response, Core::tr("the list of files"));
        }
        Listing listing;
        try {
            const nlohmann::json answer = nlohmann::json::parse(body);
            listing.commit = answer.at("sha");
            for (const nlohmann::json& file : answer.at("siblings")) {
                listing.names.push_back(file.at("rfilename"));
            }
        } catch (const nlohmann::json::exception&) {
            throw unreadable();
        }
        if (!isDigest(listing.commit)) {
            throw unreadable();
        }
        return listing;
    };
    return retrying(attempt, progress);
}

std::optional<RemoteFile> Remote::describe(const std::string& revision, const std::string& name,
                                           const Progress& progress) const {
    const auto attempt = [&]() -> std::optional<RemoteFile> {
        // The Hub describes the file on its redirect. The storage behind it has an ETag of its own.
        HttpResponse earliest;
        const HttpResponse last =
            follow({.url = urlOf(revision, name)}, progress, [&](const HttpResponse& hop) {
                earliest.headers.insert(hop.headers.begin(), hop.headers.end());
                return earliest.headers.contains("x-linked-etag") &&
                       earliest.headers.contains("x-linked-size");
            });
        const std::string code = last.header("x-error-code");
        if (last.status == 404 && (code.empty() || code == "EntryNotFound")) {
            return std::nullopt;
        }
        if (!last.succeeded() && last.redirect.empty()) {
            refuse(last, name);
        }
        const auto either = [&](const std::string& linked, const std::string& plain) {
            return earliest.headers.contains(linked) ? earliest.header(linked) : last.header(plain);
        };
        const std::string commit = earliest.header("x-repo-commit");
        const std::string digest = bareEtag(either("x-linked-etag", "etag"));
        const auto size = firstNumberIn(either("x-linked-size", "content-length"));
        if (!isDigest(commit) || !isDigest(digest) || !size) {
            throw Error(Core::tr("The server gave no commit, checksum or size for {} of {}.", name, hubId_),
                        Core::translated(mirrorAdvice));
        }
        if (isDigest(revision) && commit != revision) {
            throw Error(Core::tr("The server mixes two versions of {}.", hubId_),
                        Core::tr("Try again later."));
        }
        return RemoteFile{name, commit, digest, *size};
    };
    return retrying(attempt, progress);
}

void Remote::download(const RemoteFile& file, const std::filesystem::path& partial,
                      const Progress& progress) const {
    const auto attempt = [&] {
        if (!std::filesystem::exists(partial) || sizeOnDisk(partial) < file.size) {
            receive(file, partial, progress);
        }
        if (sizeOnDisk(partial) != file.size || !matchesDigest(partial, file.digest, progress)) {
            std::filesystem::remove(partial);
            throw TransientError(Core::tr("{} of {} does not match its checksum.", file.name, hubId_),
                                 Core::tr("Try again later, or through another network or mirror."));
        }
    };
    retrying(attempt, progress, [&] { return sizeOnDisk(partial); });
}

void Remote::downloadStart(const RemoteFile& file, const std::filesystem::path& partial, std::uint64_t length,
                           const Progress& progress) const {
    // A server that ignores the range would go on to the file's end.
    struct Enough {};
    const auto onAdvance = [&](std::uint64_t position, std::uint64_t /*size*/) {
        progress.report(std::min(position, length), length);
        if (position > length) {
            throw Enough();
        }
    };
    const auto attempt = [&] {
        try {
            receive(file, partial, {onAdvance, progress.stop}, length - 1);
        } catch (const Enough&) {
            std::filesystem::resize_file(partial, length);
        }
        if (sizeOnDisk(partial) < length) {
            throw TransientError(Core::tr("The server sent too little of {} of {}.", file.name, hubId_),
                                 Core::tr("Try again later."));
        }
    };
    retrying(attempt, progress, [&] { return sizeOnDisk(partial); });
}

void Remote::receive(const RemoteFile& file, const std::filesystem::path& partial, const Progress& progress,
                     std::uint64_t lastByte) const {
    std::ofstream stream(partial, std::ios::binary | std::ios::app);
    const auto flush = [&] {
        if (!stream.flush()) {
            const std::error_code code(errno, std::generic_category());
            throw std::filesystem::filesystem_error("cannot write", partial, code);
        }
    };
    flush();
    std::uint64_t position = sizeOnDisk(partial);
    bool started = false;
    const auto onBody = [&](const HttpResponse& response, std::string_view bytes) {
        if (!std::exchange(started, true)) {
            // The status is no guide: with 200, some servers send the slice and some the whole file.
            position = std::min(position, firstNumberIn(response.header("content-range")).value_or(0));
            std::filesystem::resize_file(partial, position);
        }
        if (bytes.size() > file.size - position) {
            std::filesystem::remove(partial);
            throw Error(Core::tr("The server sent more of {} than the size it gave.", file.name),
                        Core::tr("Check HF_ENDPOINT and any proxy."));
        }
        stream.write(bytes.data(), std::ssize(bytes));
        flush();
        position += bytes.size();
        progress.report(position, file.size);
        progress.throwIfCancelled();
    };
    const HttpResponse response = follow(
        {.url = urlOf(file.commit, file.name), .firstByte = position, .lastByte = lastByte, .onBody = onBody},
        progress);
    // A refused range (416) leaves a short file, which the caller discards before it tries again.
    if (!response.succeeded() && response.status != 416) {
        refuse(response, file.name);
    }
}

void Remote::refuse(const HttpResponse& response, const std::string& name) const {
    const std::string code = response.header("x-error-code");
    const std::string answer =
        Core::tr("(HTTP {}{})", response.status, quoteServer(response.header("x-error-message")));
    if (code == "GatedRepo") {
        throw Error(Core::tr("{} is gated {}.", hubId_, answer),
                    Core::tr("Accept its terms at https://huggingface.co/{}, and set HF_TOKEN to a token "
                             "that may read gated repositories.",
                             hubId_));
    }
    if (code == "RepoNotFound" || response.status == 401 || response.status == 403) {
        throw Error(
            Core::tr("{} is neither a folder here nor a model that the Hub offers you {}.", hubId_, answer),
            token_.empty()
                ? Core::tr("Check the spelling; for a private model, set HF_TOKEN.")
                : Core::tr("Check the spelling, and that your Hugging Face token is valid for it."));
    }
    const std::string problem = Core::tr("The server did not send {} of {} {}.", name, hubId_, answer);
    if (response.status == 408 || response.status == 429 || response.status >= 500) {
        throw TransientError(problem, Core::tr("Try again later."));
    }
    throw Error(problem, Core::tr("Check the model's page on the Hub."));
}

} // namespace lamella::hub
