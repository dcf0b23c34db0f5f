#include "hub_server.h"

#include <QCryptographicHash>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTcpSocket>

namespace lamella::test {
namespace {

HubRequest readHubRequest(QTcpSocket& socket) {
    const QByteArrayList words = socket.readLine().split(' ');
    HubRequest request{words[0], words[1]};
    while (socket.canReadLine()) {
        const QByteArray line = socket.readLine();
        const qsizetype colon = line.indexOf(':');
        request.headers[line.left(colon).toLower()] = line.mid(colon + 1).trimmed();
    }
    return request;
}

bool isInLfs(const QByteArray& name) {
    return name.endsWith(".safetensors") || name.endsWith(".gguf");
}

} // namespace

QByteArray HubRequest::fileName() const {
    const QByteArrayList parts = target.split('?').first().split('/');
    // After /owner/name/resolve/REVISION/, or after /content/.
    return QByteArray::fromPercentEncoding(parts.mid(parts.value(3) == "resolve" ? 5 : 2).join('/'));
}

HubServer::HubServer() {
    listen(hub_);
    listen(storage_);
}

QByteArray HubServer::address() const {
    return "http://127.0.0.1:" + QByteArray::number(hub_.serverPort());
}

QByteArray HubServer::storageAddress() const {
    return "http://127.0.0.1:" + QByteArray::number(storage_.serverPort());
}

QByteArray HubServer::digestOf(const QByteArray& name, const QByteArray& contents) {
    if (isInLfs(name)) {
        return QCryptographicHash::hash(contents, QCryptographicHash::Sha256).toHex();
    }
    const QByteArray blob = "blob " + QByteArray::number(contents.size()) + '\0' + contents;
    return QCryptographicHash::hash(blob, QCryptographicHash::Sha1).toHex();
}

void HubServer::listen(QTcpServer& server) {
    server.listen(QHostAddress::LocalHost);
    QObject::connect(&server, &QTcpServer::newConnection, &server, [this, &server] {
        QTcpSocket* socket = server.nextPendingConnection();
        QObject::connect(socket, &QTcpSocket::readyRead, socket, [this, socket] {
            if (!socket->peek(socket->bytesAvailable()).endsWith("\r\n\r\n")) {
                return;
            }
            const HubRequest& request = requests.emplace_back(readHubRequest(*socket));
            HubReply reply = answer(request);
            reply.headers["Content-Length"] = QByteArray::number(reply.body.size());
            if (tamper) {
                tamper(request, reply);
            }
            socket->write("HTTP/1.1 " + QByteArray::number(reply.status) + " Status\r\n");
            for (const auto& [name, value] : reply.headers.asKeyValueRange()) {
                socket->write(name + ": " + value + "\r\n");
            }
            socket->write("\r\n" + (request.method == "GET" ? reply.body : QByteArray()));
            if (!reply.stalls) {
                socket->disconnectFromHost();
            }
        });
    });
}

HubReply HubServer::answer(const HubRequest& request) const {
    if (request.target.startsWith("/api/models/")) {
        QJsonArray siblings;
        for (const QByteArray& name : files.keys()) {
            siblings.append(QJsonObject{{"rfilename", QString(name)}});
        }
        return {
            200, {}, QJsonDocument(QJsonObject{{"sha", QString(commit)}, {"siblings", siblings}}).toJson()};
    }
    const QByteArray name = request.fileName();
    if (!files.contains(name)) {
        return {404, {{"X-Error-Code", "EntryNotFound"}}};
    }
    const QByteArray contents = files[name];
    const QByteArray size = QByteArray::number(contents.size());
    if (!request.target.endsWith("?signed=1")) {
        HubReply redirect{307,
                          {{"X-Repo-Commit", commit},
                           {"X-Linked-Etag", '"' + digestOf(name, contents) + '"'},
                           {"Location", "/content/" + name + "?signed=1"}},
                          "Moved"};
        if (isInLfs(name)) {
            redirect.status = 302;
            redirect.headers["X-Linked-Size"] = size;
            redirect.headers["Location"].prepend(storageAddress());
        }
        return redirect;
    }
    HubReply reply{200, {{"ETag", QByteArray(64, 'f')}}, contents};
    if (request.headers.contains("range")) {
        const QByteArray first = request.headers["range"].split('=').last().chopped(1);
        reply.status = 206;
        reply.body = contents.mid(first.toInt());
        reply.headers["Content-Range"] =
            "bytes " + first + '-' + QByteArray::number(contents.size() - 1) + '/' + size;
    }
    return reply;
}

} // namespace lamella::test
