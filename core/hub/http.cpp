#include "hub/http.h"

#include "base/letter_case.h"
#include "base/wording.h"

#include <curl/curl.h>

#include <algorithm>
#include <cctype>
#include <exception>
#include <memory>

namespace lamella::hub {
namespace {

constexpr long connectSeconds = 20;
constexpr long stallSeconds = 120;

struct Transfer {
    const HttpRequest& request;
    const std::stop_token& stop;
    std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle{curl_easy_init(), curl_easy_cleanup};
    HttpResponse response;
    std::exception_ptr failure;
    bool bodyDeclined = false;

    void readHeaders() {
        curl_easy_getinfo(handle.get(), CURLINFO_RESPONSE_CODE, &response.status);
        curl_header* header = nullptr;
        while ((header = curl_easy_nextheader(handle.get(), CURLH_HEADER, -1, header)) != nullptr) {
            response.headers.emplace(lowerCase(header->name), header->value);
        }
    }
};

std::size_t receiveBody(char* data, std::size_t /*one*/, std::size_t size, void* context) {
    auto& transfer = *static_cast<Transfer*>(context);
    try {
        if (transfer.response.status == 0) {
            transfer.readHeaders();
        }
        transfer.bodyDeclined = !transfer.response.succeeded();
        if (transfer.bodyDeclined) {
            return 0;
        }
        transfer.request.onBody(transfer.response, {data, size});
        return size;
    } catch (...) { // An exception must not pass through C code.
        transfer.failure = std::current_exception();
        return 0;
    }
}

int pollStop(void* context, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    return static_cast<Transfer*>(context)->stop.stop_requested() ? 1 : 0;
}

std::string takeCurlText(char* text) {
    const std::unique_ptr<char, decltype(&curl_free)> owner(text, curl_free);
    return text == nullptr ? "" : text;
}

class Url {
public:
    explicit Url(const std::string& text) { go(text); }

    /// `reference` may be relative to the present address.
    void go(const std::string& reference) {
        if (curl_url_set(handle_.get(), CURLUPART_URL, reference.c_str(), 0) != CURLUE_OK) {
            throw Error(Core::tr("The download address is malformed."), Core::tr("Check HF_ENDPOINT."));
        }
    }

    std::string part(CURLUPart which, unsigned flags = 0) const {
        char* text = nullptr;
        curl_url_get(handle_.get(), which, &text, flags);
        return takeCurlText(text);
    }

private:
    std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> handle_{curl_url(), curl_url_cleanup};
};

[[noreturn]] void failTransfer(CURLcode code, const std::string& url) {
    const std::string problem = Core::tr("The connection to {} failed ({}).", Url(url).part(CURLUPART_HOST),
                                         curl_easy_strerror(code));
    const std::string advice =
        Core::tr("Check the network and try again; a download resumes where it stopped.");
    switch (code) {
    case CURLE_GOT_NOTHING:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
    case CURLE_PARTIAL_FILE:
    case CURLE_RECV_ERROR:
    case CURLE_SEND_ERROR:
        throw TransientError(problem, advice);
    default:
        throw Error(problem, advice);
    }
}

} // namespace

std::string HttpResponse::header(const std::string& name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? "" : found->second;
}

HttpResponse send(const HttpRequest& request, const std::stop_token& stop) {
    Transfer transfer{request, stop};
    CURL* const curl = transfer.handle.get();
    curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_USERAGENT, LAMELLA_USER_AGENT);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_NOBODY, request.onBody ? 0L : 1L);
    // A server that compresses ignores Range and misreports the size.
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "identity");
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, connectSeconds);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, stallSeconds);
    curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, 512L * 1024);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receiveBody);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, pollStop);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &transfer);
    if (!request.bearerToken.empty()) {
        curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, request.bearerToken.c_str());
    }
    if (request.firstByte > 0 || request.lastByte > 0) {
        const std::string last = request.lastByte > 0 ? std::to_string(request.lastByte) : "";
        curl_easy_setopt(curl, CURLOPT_RANGE, fmt::format("{}-{}", request.firstByte, last).c_str());
    }

    const CURLcode code = curl_easy_perform(curl);
    if (stop.stop_requested()) {
        throw Cancelled();
    }
    if (transfer.failure) {
        std::rethrow_exception(transfer.failure);
    }
    if (code != CURLE_OK && !transfer.bodyDeclined) {
        failTransfer(code, request.url);
    }
    transfer.readHeaders();
    HttpResponse& response = transfer.response;
    if (response.status / 100 == 3 && !response.header("location").empty()) {
        Url target(request.url);
        target.go(response.header("location"));
        response.redirect = target.part(CURLUPART_URL);
    }
    return response;
}

std::string originOf(const std::string& url) {
    const Url parsed(url);
    return fmt::format("{}://{}:{}", parsed.part(CURLUPART_SCHEME), parsed.part(CURLUPART_HOST),
                       parsed.part(CURLUPART_PORT, CURLU_DEFAULT_PORT));
}

std::string escapeForUrl(const std::string& text) {
    return takeCurlText(curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())));
}

} // namespace lamella::hub
