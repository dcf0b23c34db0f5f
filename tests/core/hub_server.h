#pragma once

#include <QByteArray>
#include <QMap>
#include <QTcpServer>

#include <functional>
#include <vector>

namespace lamella::test {

using HttpHeaders = QMap<QByteArray, QByteArray>;

struct HubRequest {
    QByteArray method;
    QByteArray target;
    /// Names are in lower case.
    HttpHeaders headers;

    QByteArray fileName() const;
};

struct HubReply {
    int status = 200;
    HttpHeaders headers;
    QByteArray body;
    /// Leaves the connection open after the body, as a slow server does.
    bool stalls = false;
};

/// A stand-in for the Hub on loopback. As there, small files redirect to a relative address, and weights to
/// storage at another origin, whose ETag is not their checksum. It answers while an event loop runs.
class HubServer {
public:
    HubServer();

    QByteArray address() const;
    QByteArray storageAddress() const;
    static QByteArray digestOf(const QByteArray& name, const QByteArray& contents);

    QByteArray commit = QByteArray(40, 'a');
    QMap<QByteArray, QByteArray> files;
    /// May change any reply before it is sent. A Content-Length that it leaves too large cuts the body short.
    std::function<void(const HubRequest&, HubReply&)> tamper;
    std::vector<HubRequest> requests;

private:
    void listen(QTcpServer& server);
    HubReply answer(const HubRequest& request) const;

    QTcpServer hub_;
    QTcpServer storage_;
};

} // namespace lamella::test
