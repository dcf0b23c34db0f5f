#pragma once

#include "chat/conversation.h"
#include "engine/cache_job.h"
#include "shell/selection.h"

#include <QObject>
#include <QTimer>

#include <map>

namespace lamella {

/// Keeps an Inspection of the selected token, and selects one when a reply ends with none. While the
/// selection follows a reply, it selects the latest token.
class Inspector : public QObject {
    Q_OBJECT

public:
    Inspector(Engine& engine, Conversation& conversation, Selection& selection);

    /// Null with no token selected. It stays on the last token until the next has been replayed.
    const std::shared_ptr<const Inspection>& inspection() const { return inspection_; }
    bool isWaiting() const { return request_ > answered_ || !jobs_.empty(); }

    void pick(std::uint32_t clickedToken);
    void run(const CacheJob& job);

signals:
    void inspectionChanged();
    /// Follows the inspectionChanged of a token that the user did not choose.
    void tellingHeadWanted();
    void progressed(const lamella::Activity& activity);
    void noticed(const lamella::Notice& notice);

private:
    void followTranscript();
    void followSelection();
    void followReply();
    void selectLatest();
    void inspectAgain();
    void selectLeastCertain();
    void take(Request request, const std::shared_ptr<const Inspection>& inspection);
    void fail(Request request, const QString& error);
    void forget();

    Engine& engine_;
    Conversation& conversation_;
    Selection& selection_;
    SharedTranscript transcript_;
    std::shared_ptr<const Inspection> inspection_;
    std::optional<std::uint32_t> asked_;
    std::optional<std::uint32_t> automatic_;
    bool headPending_ = false;
    Request request_ = 0;
    Request answered_ = 0;
    std::optional<std::uint32_t> lastToken_;
    bool isOwnMove_ = false;
    /// Runs while a followed token has been on show too briefly to be replaced.
    QTimer dwell_;
    /// By topic.
    std::map<std::string, std::pair<Request, CacheJob::Done>> jobs_;
};

} // namespace lamella
