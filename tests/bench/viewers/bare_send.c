/* The floor for a broadcast: `bare_send VIEWERS BYTES RATE` prints a loopback port, waits for that
 * many connections, and then does nothing but send() each a WebSocket frame RATE times a second,
 * until one hangs up. */
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <time.h>

enum { MAX_VIEWERS = 100000, MAX_BYTES = 65535, NS_PER_S = 1000000000 };

static int listen_on_loopback(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(listener, (struct sockaddr *)&address, length) != 0 ||
        listen(listener, SOMAXCONN) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &length) != 0) {
        return -1;
    }
    printf("%d\n", ntohs(address.sin_port));
    return fflush(stdout) == 0 ? listener : -1;
}

static void broadcast(const int *sockets, long count, long bytes, long rate)
{
    static uint8_t frame[4 + MAX_BYTES] = {0x82, 126};
    frame[2] = (uint8_t)(bytes >> 8);
    frame[3] = (uint8_t)bytes;
    struct timespec due;
    clock_gettime(CLOCK_MONOTONIC, &due);
    for (;;) {
        for (long i = 0; i < count; i++) {
            if (send(sockets[i], frame, (size_t)(4 + bytes), MSG_NOSIGNAL) < 0) {
                return;
            }
        }
        due.tv_nsec += NS_PER_S / rate;
        due.tv_sec += due.tv_nsec / NS_PER_S;
        due.tv_nsec %= NS_PER_S;
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
    }
}

int main(int argc, char **argv)
{
    static const char accepted[] = "HTTP/1.1 101 Switching Protocols\r\n\r\n";
    static int sockets[MAX_VIEWERS];
    long count = argc == 4 ? strtol(argv[1], NULL, 10) : 0;
    long bytes = argc == 4 ? strtol(argv[2], NULL, 10) : 0;
    long rate = argc == 4 ? strtol(argv[3], NULL, 10) : 0;
    if (count < 1 || count > MAX_VIEWERS || bytes < 0 || bytes > MAX_BYTES || rate < 1) {
        return 2;
    }
    int listener = listen_on_loopback();
    for (long i = 0; i < count; i++) {
        sockets[i] = accept(listener, NULL, NULL);
        if (sockets[i] < 0 ||
            setsockopt(sockets[i], IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) != 0 ||
            send(sockets[i], accepted, sizeof accepted - 1, MSG_NOSIGNAL) < 0) {
            perror("bare_send");
            return 1;
        }
    }
    broadcast(sockets, count, bytes, rate);
    return 0;
}
