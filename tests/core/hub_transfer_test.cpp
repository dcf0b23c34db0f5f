#include "hub_fixture.h"

#include "hub/waiting.h"
#include "support/suite.h"

#include <QRandomGenerator>
#include <QTimer>

#include <algorithm>
#include <future>
#include <optional>

using namespace lamella;

class HubTransferTest : public QObject {
    Q_OBJECT

    std::optional<test::HubFixture> hub_;

    void changeWeightReplies(const std::function<void(test::HubReply&)>& change) {
        hub_->server.tamper = [change](const test::HubRequest& request, test::HubReply& reply) {
            if (test::HubFixture::sendsWeights(request)) {
                change(reply);
            }
        };
    }

    auto weightTransfers() const {
        return std::ranges::count_if(hub_->server.requests, test::HubFixture::sendsWeights);
    }

private slots:
    void init() { hub_.emplace(); }
    void cleanup() { hub_.reset(); }

    void progressRisesToTheBytesOfAllFiles() {
        std::vector<std::uint64_t> seen;
        std::uint64_t whole = 0;
        hub_->locate(ModelFiles::All, {[&](std::uint64_t done, std::uint64_t total) {
                         seen.push_back(done);
                         whole = total;
                     }});
        QVERIFY(std::ranges::is_sorted(seen));
        QCOMPARE(seen.back(), whole);
        QCOMPARE(whole, static_cast<std::uint64_t>(hub_->weights.size() + 7));
    }

    void aCancelledDownloadResumes() {
        const auto stopEarly = [&](std::uint64_t done, std::uint64_t) {
            if (done > 1000) {
                hub_->stop.request_stop();
            }
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 hub_->locate(ModelFiles::All, {stopEarly, hub_->stop.get_token()}));
        const qulonglong kept = std::filesystem::file_size(hub_->partialWeights());
        QVERIFY(kept > 0);
        QVERIFY(hub_->holdsWeights(hub_->locate()));
        QCOMPARE(hub_->server.requests.back().headers["range"], "bytes=" + QByteArray::number(kept) + '-');
        QCOMPARE(hub_->server.requests.back().headers["accept-encoding"], "identity");
    }

    void everyAnswerToARangeEndsInTheRightFile() {
        const std::vector<std::function<void(test::HubReply&)>> answers{
            [](test::HubReply& slice) { slice.status = 200; },
            [](test::HubReply& slice) {
                slice = {200, {}, slice.body};
            },
            [&](test::HubReply& slice) {
                slice = {200, {}, hub_->weights};
            },
            [](test::HubReply& slice) { slice.status = slice.status == 206 ? 416 : 200; }};
        for (const auto& answer : answers) {
            std::filesystem::remove_all(hub_->repository());
            hub_->write(hub_->partialWeights(), hub_->weights.left(1234));
            changeWeightReplies(answer);
            QVERIFY(hub_->holdsWeights(hub_->locate()));
        }
    }

    void aDamagedPartIsDiscarded() {
        for (const QByteArray& part : {QByteArray("wrong"), QByteArray(hub_->weights + "more")}) {
            std::filesystem::remove_all(hub_->repository());
            hub_->write(hub_->partialWeights(), part);
            QVERIFY(hub_->holdsWeights(hub_->locate()));
        }
    }

    void droppedConnectionsAreRetriedWhileTheyMakeHeadway() {
        QRandomGenerator random(2);
        changeWeightReplies([&](test::HubReply& reply) { reply.body.truncate(random.bounded(1, 400'000)); });
        QVERIFY(hub_->holdsWeights(hub_->locate()));
        QVERIFY(weightTransfers() > 5);
    }

    void aBusyServerIsAskedAgain() {
        hub_->server.tamper = [&](const auto&, test::HubReply& reply) {
            reply.status = hub_->server.requests.size() == 1 ? 429 : reply.status;
        };
        QVERIFY(hub_->holdsWeights(hub_->locate()));
    }

    void wrongBytesNeverReachTheCache() {
        changeWeightReplies([](test::HubReply& reply) { reply.body[5] = 'x'; });
        LAMELLA_VERIFY_ERROR(hub_->locate(), "does not match its checksum");
        changeWeightReplies([](test::HubReply& reply) { reply = {200, {}, reply.body + "more"}; });
        LAMELLA_VERIFY_ERROR(hub_->locate(), "more of model.safetensors");
        QVERIFY(!std::filesystem::exists(hub_->partialWeights()));
        QVERIFY(!std::filesystem::exists(hub_->partialWeights().replace_extension()));
    }

    void aFileTooLargeForTheDiskIsRefusedAtOnce() {
        hub_->server.tamper = [](const test::HubRequest& request, test::HubReply& reply) {
            if (request.fileName() == "model.safetensors") {
                reply.headers["X-Linked-Size"] = "9000000000000000000";
            }
        };
        LAMELLA_VERIFY_ERROR(hub_->locate(), "Free some space");
        QCOMPARE(weightTransfers(), 0);
    }

    void twoDownloadsAtOnceFetchTheWeightsOnce() {
        const auto snapshot = hub_->serving([] {
            auto other = std::async(std::launch::async, [] { return locateModel("owner/name"); });
            locateModel("owner/name");
            return other.get();
        });
        QVERIFY(hub_->holdsWeights(snapshot));
        QCOMPARE(weightTransfers(), 1);
    }

    void waitingForALockCanBeCancelled() {
        const auto path = hub_->home() / "hub/.locks/models--owner--name" /
                          hub_->partialWeights().filename().replace_extension(".lock");
        hub_->write(path, "");
        const FileLock held = hub::waitForLock(path, {});
        QTimer::singleShot(500, [this] { hub_->stop.request_stop(); });
        QVERIFY_THROWS_EXCEPTION(Cancelled, hub_->locate(ModelFiles::All, {{}, hub_->stop.get_token()}));
        QCOMPARE(weightTransfers(), 0);
    }
};

LAMELLA_SUITE(HubTransferTest);
#include "hub_transfer_test.moc"
