#pragma once

#include "base/error.h"

#include <cstdint>
#include <functional>
#include <map>
#include <stop_token>
#include <string>
#include <string_view>

namespace lamella::hub {

/// A failure that may pass if the request is made again.
class TransientError : public Error {
public:
    using Error::Error;
};

struct HttpResponse {
    long status = 0;
    /// Names are in lower case.
    std::map<std::string, std::string> headers;
    /// Absolute; empty unless this is a redirect.
    std::string redirect;

    bool succeeded() const { return status >= 200 && status < 300; }
    /// Empty when absent.
    std::string header(const std::string& name) const;
};

struct HttpRequest {
    std::string url;
    std::string bearerToken;
    std::uint64_t firstByte = 0;
    /// Included; 0 for the file's last.
    std::uint64_t lastByte = 0;
    /// Receives a successful response's body. Without it, the request is a HEAD.
    std::function<void(const HttpResponse&, std::string_view)> onBody;
};

/// One request. It follows no redirect, since only the caller knows who may see the token.
HttpResponse send(const HttpRequest& request, const std::stop_token& stop);

/// "scheme://host:port".
std::string originOf(const std::string& url);
std::string escapeForUrl(const std::string& text);

} // namespace lamella::hub
