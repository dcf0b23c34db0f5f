#pragma once

#include "engine/engine.h"

#include <QElapsedTimer>
#include <QObject>

namespace lamella {

/// Reads the chat into the cache in the background, and works out how the model predicted each token. It goes
/// in short steps, so that an inspection never waits long.
class ChatReader : public QObject {
    Q_OBJECT

public:
    explicit ChatReader(Engine& engine);

    /// Scores are kept as far as the tokens and the edits are the same.
    void follow(const SharedTranscript& transcript, std::uint32_t context);
    void forgetScores();
    /// Null for one that is not known yet, and for the first token.
    const TokenScore* scoreAt(std::size_t position) const;
    /// For a token that is about to be added.
    void setScore(std::size_t position, const TokenScore& score);
    /// `scored` follows, unless the cache has not got that far.
    void wantScore(std::uint32_t position);
    void setScoresAll(bool scoresAll);

    /// `rebuilt` follows, unless it is cancelled or paused.
    void rebuild();
    /// While the model writes. A reply fills the cache by itself.
    void setPaused(bool paused);
    void cancel();
    bool isBusy() const { return request_ != 0; }

signals:
    void scored();
    void progressed(std::size_t done, std::size_t total);
    void idled();
    void rebuilt();
    void failed(const QString& error);

private:
    struct Step;
    std::size_t limit() const;
    void advance();
    void take(const Step& step);
    void dropStep();

    Engine& engine_;
    SharedTranscript transcript_;
    std::uint32_t context_ = 0;
    std::vector<std::optional<TokenScore>> scores_;
    bool scoresAll_ = false;
    bool isRebuilding_ = false;
    bool isPaused_ = false;
    Request request_ = 0;
    std::size_t reached_ = 0;
    std::size_t stepTokens_ = 32;
    QElapsedTimer stepTime_;
};

} // namespace lamella
