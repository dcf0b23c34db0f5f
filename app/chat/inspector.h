#pragma once

#include "chat/conversation.h"
#include "shell/selection.h"

#include <QObject>

namespace lamella {

/// Keeps an Inspection of the selected token, and selects one when a reply ends with none.
class Inspector : public QObject {
    Q_OBJECT

public:
    Inspector(Engine& engine, Conversation& conversation, Selection& selection);

    /// Null with no token selected. It stays on the last token until the next has been replayed.
    const std::shared_ptr<const Inspection>& inspection() const { return inspection_; }
    bool isWaiting() const { return request_ > answered_ || rowRequest_ != 0; }

    void pick(std::uint32_t clickedToken);
    void readCachedRow(std::uint32_t layer, std::uint32_t kvHead, std::uint32_t position);

signals:
    void inspectionChanged();
    /// Follows the inspectionChanged of a token that the user did not choose.
    void tellingHeadWanted();
    void cachedRowRead(const lamella::CachedRow& row);
    void progressed(const lamella::Activity& activity);
    void noticed(const lamella::Notice& notice);

private:
    void followTranscript();
    void followSelection();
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
    Request rowRequest_ = 0;
};

} // namespace lamella
