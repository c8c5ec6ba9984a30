/* The pipe alone tells how the child ended, since its exit status is lost to us if the host program
 * ignores SIGCHLD or reaps children itself. */
#include "src/import/isolation/subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "src/base/memory.h"
#include "src/base/runtime.h"

enum { PIPE_BYTES = 1 << 20, STALL_MILLISECONDS = 1000, MAX_RESTARTS = 3 };

/* The child sends any number of messages, and then one of the others. */
typedef enum { NO_PACKET, PACKET_MESSAGE, PACKET_RESULT, PACKET_ERROR } Packet;

typedef struct {
    const Subprocess *subprocess;
    Error *error;
    Channel channel;
    pid_t id;
} Child;

static int32_t transfer_number(Channel *channel, int32_t number)
{
    channel_bytes(channel, &number, sizeof number);
    return number;
}

static void send_message(void *channel, LogLevel level, const char *text)
{
    transfer_number(channel, PACKET_MESSAGE);
    transfer_number(channel, (int32_t)level);
    channel_text(channel, (char *)text);
    fflush(((Channel *)channel)->stream);
}

static void work_and_send(void *argument)
{
    Child *child = argument;
    const Subprocess *subprocess = child->subprocess;
    if (subprocess->work(subprocess->argument, child->error)) {
        transfer_number(&child->channel, PACKET_RESULT);
        subprocess->transfer(&child->channel, subprocess->argument);
    } else {
        transfer_number(&child->channel, PACKET_ERROR);
        transfer_number(&child->channel, (int32_t)child->error->status);
        channel_text(&child->channel, child->error->message);
    }
}

/* A crash must end the child at once, not run the host program's handler. Other signals stay
 * blocked: what a Ctrl-C means is for the parent to decide. */
static void restore_crash_signals(void)
{
    static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS};
    sigset_t crashes;
    sigemptyset(&crashes);
    for (size_t i = 0; i < COUNT_OF(CRASHES); i++) {
        signal(CRASHES[i], SIG_DFL);
        sigaddset(&crashes, CRASHES[i]);
    }
    pthread_sigmask(SIG_UNBLOCK, &crashes, NULL);
}

/* A lower limit that the user has set stays. */
static void lower_limit(int resource, rlim_t most)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max = most < limit.rlim_cur ? most : limit.rlim_cur;
    setrlimit(resource, &limit);
}

/* The address space starts as large as the parent's, which a GPU's driver can make vast. */
static void set_limits(const Subprocess *subprocess)
{
    char sizes[64] = "";
    int file = open("/proc/self/statm", O_RDONLY);
    if (file >= 0 && read(file, sizes, sizeof sizes - 1) > 0) {
        rlim_t inherited = strtoull(sizes, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
        lower_limit(RLIMIT_AS, inherited + subprocess->most_bytes);
    }
    lower_limit(RLIMIT_CPU, subprocess->most_seconds);
}

/* Inherited descriptors would keep the parent's file locks and other children's pipes open. The
 * standard ones go too, so nothing can be printed. */
static FILE *keep_only(int descriptor)
{
    const int kept = STDERR_FILENO + 1;
    if (dup2(descriptor, kept) < 0) {
        return NULL;
    }
    for (int standard = 0; standard < kept; standard++) {
        close(standard);
    }
    closefrom(kept + 1);
    return fdopen(kept, "w");
}

__attribute__((noreturn)) static void run_child(Child *child, int pipe_end, pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_DUMPABLE, 0);
    restore_crash_signals();
    set_limits(child->subprocess);
    child->channel = (Channel){.stream = keep_only(pipe_end), .is_sender = true};
    if (getppid() != parent || !child->channel.stream) {
        _exit(1);
    }
    /* Another thread may have held the lock of the parent's heap or log, so neither is used. */
    const Log log = {.write = send_message, .user = &child->channel};
    attempt((Runtime){.heap = NULL, .log = &log}, work_and_send, child);
    fflush(child->channel.stream);
    _exit(0);
}

/* The child starts with every signal blocked, so that no handler of the host program runs in it. */
static pid_t fork_child(Child *child, int pipe_end)
{
    sigset_t all;
    sigset_t earlier;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &earlier);
    pid_t parent = getpid();
    pid_t id = fork();
    if (id == 0) {
        run_child(child, pipe_end, parent);
    }
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    return id;
}

/* Gives 0, or else the errno. */
static int start_child(Child *child)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return errno;
    }
    fcntl(ends[0], F_SETPIPE_SZ, PIPE_BYTES); /* only for speed, so it may fail */
    child->channel.stream = fdopen(ends[0], "r");
    child->id = child->channel.stream ? fork_child(child, ends[1]) : -1;
    int cause = child->id < 0 ? errno : 0;
    close(ends[1]);
    if (!child->channel.stream) {
        close(ends[0]);
    } else if (child->id < 0) {
        fclose(child->channel.stream);
    }
    return cause;
}

/* A child that is still sending ends when the pipe breaks. It is not sent a signal, since its id
 * may be another process's by now if the host program reaped it. */
static void reap_child(void *argument)
{
    Child *child = argument;
    fclose(child->channel.stream);
    TEMP_FAILURE_RETRY(waitpid(child->id, NULL, 0));
}

static int64_t cpu_nanoseconds(pid_t id)
{
    clockid_t clock = 0;
    struct timespec time = {0};
    if (clock_getcpuclockid(id, &clock) != 0 || clock_gettime(clock, &time) != 0) {
        return -1;
    }
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static void kill_child(void *argument)
{
    Child *child = argument;
    kill(child->id, SIGKILL);
    reap_child(child);
}

/* Only for a child whose open pipe shows that the id is still its own. */
static void kill_if_past_deadline(Child *child)
{
    Cleanup cleanup;
    cleanup_push(&cleanup, kill_child, child);
    check_deadline();
    cleanup_dismiss(&cleanup);
}

/* Waits for the child's first byte or its end. True if it stops using the CPU before either. */
static bool stalls(Child *child)
{
    struct pollfd pipe_end = {.fd = fileno(child->channel.stream), .events = POLLIN};
    for (;;) {
        int64_t used = cpu_nanoseconds(child->id);
        if (used < 0 || TEMP_FAILURE_RETRY(poll(&pipe_end, 1, STALL_MILLISECONDS)) != 0) {
            return false;
        }
        kill_if_past_deadline(child);
        if (cpu_nanoseconds(child->id) == used) {
            return true;
        }
    }
}

/* A lock that another thread holds at the fork stays locked in the child. glibc's allocator guards
 * against that, but others, such as GCC 12's AddressSanitizer, do not. So a child that stalls is
 * replaced; its open pipe shows that the id is still its own. The last is left to take its time,
 * since it may only be waiting for a disk. Gives 0, or else the errno. */
static int start_working_child(Child *child)
{
    int cause = start_child(child);
    for (int i = 0; cause == 0 && i < MAX_RESTARTS && stalls(child); i++) {
        kill_child(child);
        cause = start_child(child);
    }
    return cause;
}

static void receive_message(Channel *channel)
{
    int32_t level = transfer_number(channel, 0);
    char *text = channel_text(channel, NULL);
    if (text && level >= LOG_ERROR && level <= LOG_VERBOSE) {
        log_text((LogLevel)level, text);
    } else {
        channel->is_broken = true;
    }
    release(text);
}

static SubprocessEnd receive_error(Channel *channel, Error *error)
{
    int32_t status = transfer_number(channel, 0);
    char *message = channel_text(channel, NULL);
    bool is_valid = message && status >= STATUS_BAD_SCENE && status <= STATUS_MACHINE;
    if (is_valid) {
        error_set(error, (Status)status, "%s", message);
    }
    release(message);
    return is_valid ? SUBPROCESS_FAILED : SUBPROCESS_CRASHED;
}

static SubprocessEnd receive_all(Child *child)
{
    Channel *channel = &child->channel;
    int32_t packet = transfer_number(channel, NO_PACKET);
    for (; packet == PACKET_MESSAGE; packet = transfer_number(channel, NO_PACKET)) {
        receive_message(channel);
    }
    switch (packet) {
    case PACKET_RESULT:
        child->subprocess->transfer(channel, child->subprocess->argument);
        return channel->is_broken ? SUBPROCESS_CRASHED : SUBPROCESS_DONE;
    case PACKET_ERROR:
        return receive_error(channel, child->error);
    default:
        return SUBPROCESS_CRASHED;
    }
}

SubprocessEnd subprocess_run(const Subprocess *subprocess, Error *error)
{
    Child child = {.subprocess = subprocess, .error = error};
    int cause = start_working_child(&child);
    if (cause != 0) {
        error_set(error, STATUS_MACHINE, "cannot start a process: %s", strerror(cause));
        return SUBPROCESS_FAILED;
    }
    Cleanup cleanup;
    cleanup_push(&cleanup, reap_child, &child);
    SubprocessEnd end = receive_all(&child);
    cleanup_pop(&cleanup);
    return end;
}
