/* Vectors and matrices, in doubles. X is right, Y down, Z away. Angles here are radians. */
#pragma once

#include <math.h>
#include <stdbool.h>

#define SN_PI 3.14159265358979323846

static inline double sn_radians(double degrees) {
    return degrees * (SN_PI / 180);
}
static inline double sn_degrees(double radians) {
    return radians * (180 / SN_PI);
}
/* NaN gives `low`. */
static inline double sn_clamp(double x, double low, double high) {
    return x > low ? (x < high ? x : high) : low;
}
static inline double sn_lerp(double a, double b, double t) {
    return a + (b - a) * t;
}

typedef struct sn_vec2 {
    double x, y;
} sn_vec2;

static inline sn_vec2 sn_vec2_add(sn_vec2 a, sn_vec2 b) {
    return (sn_vec2){a.x + b.x, a.y + b.y};
}
static inline sn_vec2 sn_vec2_sub(sn_vec2 a, sn_vec2 b) {
    return (sn_vec2){a.x - b.x, a.y - b.y};
}
static inline sn_vec2 sn_vec2_scale(sn_vec2 a, double k) {
    return (sn_vec2){a.x * k, a.y * k};
}
static inline sn_vec2 sn_vec2_lerp(sn_vec2 a, sn_vec2 b, double t) {
    return (sn_vec2){sn_lerp(a.x, b.x, t), sn_lerp(a.y, b.y, t)};
}
static inline double sn_vec2_dot(sn_vec2 a, sn_vec2 b) {
    return a.x * b.x + a.y * b.y;
}
static inline double sn_vec2_cross(sn_vec2 a, sn_vec2 b) {
    return a.x * b.y - a.y * b.x;
}
static inline double sn_vec2_length(sn_vec2 a) {
    return sqrt(sn_vec2_dot(a, a));
}
static inline double sn_vec2_distance(sn_vec2 a, sn_vec2 b) {
    return sn_vec2_length(sn_vec2_sub(a, b));
}
/* Zero stays zero. */
static inline sn_vec2 sn_vec2_unit(sn_vec2 a) {
    double length = sn_vec2_length(a);
    return length > 0 ? sn_vec2_scale(a, 1 / length) : a;
}

typedef struct sn_vec3 {
    double x, y, z;
} sn_vec3;

static inline sn_vec3 sn_vec3_add(sn_vec3 a, sn_vec3 b) {
    return (sn_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}
static inline sn_vec3 sn_vec3_sub(sn_vec3 a, sn_vec3 b) {
    return (sn_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}
static inline sn_vec3 sn_vec3_scale(sn_vec3 a, double k) {
    return (sn_vec3){a.x * k, a.y * k, a.z * k};
}
static inline sn_vec3 sn_vec3_lerp(sn_vec3 a, sn_vec3 b, double t) {
    return (sn_vec3){sn_lerp(a.x, b.x, t), sn_lerp(a.y, b.y, t), sn_lerp(a.z, b.z, t)};
}
static inline double sn_vec3_dot(sn_vec3 a, sn_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline sn_vec3 sn_vec3_cross(sn_vec3 a, sn_vec3 b) {
    return (sn_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static inline double sn_vec3_length(sn_vec3 a) {
    return sqrt(sn_vec3_dot(a, a));
}
static inline double sn_vec3_distance(sn_vec3 a, sn_vec3 b) {
    return sn_vec3_length(sn_vec3_sub(a, b));
}
/* Zero stays zero. */
static inline sn_vec3 sn_vec3_unit(sn_vec3 a) {
    double length = sn_vec3_length(a);
    return length > 0 ? sn_vec3_scale(a, 1 / length) : a;
}

/* Empty unless right > left and bottom > top. */
typedef struct sn_rect {
    double left, top, right, bottom;
} sn_rect;

/* The start of a union: adding a point to it gives that point. */
#define SN_RECT_NONE ((sn_rect){INFINITY, INFINITY, -INFINITY, -INFINITY})

static inline sn_rect sn_rect_about(sn_vec2 centre, double radius) {
    return (sn_rect){centre.x - radius, centre.y - radius, centre.x + radius, centre.y + radius};
}
static inline bool sn_rect_is_empty(sn_rect r) {
    return !(r.right > r.left && r.bottom > r.top);
}
static inline double sn_rect_area(sn_rect r) {
    return sn_rect_is_empty(r) ? 0 : (r.right - r.left) * (r.bottom - r.top);
}
static inline sn_rect sn_rect_padded(sn_rect r, double by) {
    return (sn_rect){r.left - by, r.top - by, r.right + by, r.bottom + by};
}
static inline sn_vec2 sn_rect_middle(sn_rect r) {
    return (sn_vec2){(r.left + r.right) / 2, (r.top + r.bottom) / 2};
}
static inline sn_rect sn_rect_union(sn_rect a, sn_rect b) {
    return (sn_rect){fmin(a.left, b.left), fmin(a.top, b.top), fmax(a.right, b.right),
                     fmax(a.bottom, b.bottom)};
}
static inline sn_rect sn_rect_intersect(sn_rect a, sn_rect b) {
    return (sn_rect){fmax(a.left, b.left), fmax(a.top, b.top), fmin(a.right, b.right),
                     fmin(a.bottom, b.bottom)};
}
static inline sn_rect sn_rect_add_point(sn_rect r, sn_vec2 p) {
    return sn_rect_union(r, (sn_rect){p.x, p.y, p.x, p.y});
}

/* x' = xx·x + xy·y + tx, and y' = yx·x + yy·y + ty. */
typedef struct sn_affine {
    double xx, xy, tx, yx, yy, ty;
} sn_affine;

#define SN_AFFINE_IDENTITY ((sn_affine){1, 0, 0, 0, 1, 0})

static inline sn_affine sn_affine_translation(double x, double y) {
    return (sn_affine){1, 0, x, 0, 1, y};
}
static inline sn_affine sn_affine_scaling(double x, double y) {
    return (sn_affine){x, 0, 0, 0, y, 0};
}
/* Applies `b` first. */
static inline sn_affine sn_affine_mul(sn_affine a, sn_affine b) {
    return (sn_affine){a.xx * b.xx + a.xy * b.yx,        a.xx * b.xy + a.xy * b.yy,
                       a.xx * b.tx + a.xy * b.ty + a.tx, a.yx * b.xx + a.yy * b.yx,
                       a.yx * b.xy + a.yy * b.yy,        a.yx * b.tx + a.yy * b.ty + a.ty};
}
static inline sn_vec2 sn_affine_vector(sn_affine m, sn_vec2 v) {
    return (sn_vec2){m.xx * v.x + m.xy * v.y, m.yx * v.x + m.yy * v.y};
}
static inline sn_vec2 sn_affine_point(sn_affine m, sn_vec2 p) {
    return (sn_vec2){m.xx * p.x + m.xy * p.y + m.tx, m.yx * p.x + m.yy * p.y + m.ty};
}
static inline double sn_affine_determinant(sn_affine m) {
    return m.xx * m.yy - m.xy * m.yx;
}
/* Clockwise on screen. */
sn_affine sn_affine_rotation(double angle);
/* False if there is no inverse. */
bool sn_affine_invert(sn_affine m, sn_affine *inverse);
sn_rect sn_affine_bounds(sn_affine m, sn_rect r);

/* A 3D affine transform of column vectors: m[row][column], with the translation in column 3. */
typedef struct sn_matrix {
    double m[3][4];
} sn_matrix;

#define SN_MATRIX_IDENTITY ((sn_matrix){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

static inline sn_matrix sn_matrix_from_affine(sn_affine a) {
    return (sn_matrix){{{a.xx, a.xy, 0, a.tx}, {a.yx, a.yy, 0, a.ty}, {0, 0, 1, 0}}};
}
/* What it does to the plane Z = 0, seen straight on. */
static inline sn_affine sn_matrix_to_affine(const sn_matrix *a) {
    return (sn_affine){a->m[0][0], a->m[0][1], a->m[0][3], a->m[1][0], a->m[1][1], a->m[1][3]};
}
static inline sn_vec3 sn_matrix_column(const sn_matrix *a, int column) {
    return (sn_vec3){a->m[0][column], a->m[1][column], a->m[2][column]};
}
static inline sn_matrix sn_matrix_from_columns(sn_vec3 x, sn_vec3 y, sn_vec3 z, sn_vec3 origin) {
    return (sn_matrix){
        {{x.x, y.x, z.x, origin.x}, {x.y, y.y, z.y, origin.y}, {x.z, y.z, z.z, origin.z}}};
}
static inline sn_vec3 sn_matrix_vector(const sn_matrix *a, sn_vec3 v) {
    return (sn_vec3){a->m[0][0] * v.x + a->m[0][1] * v.y + a->m[0][2] * v.z,
                     a->m[1][0] * v.x + a->m[1][1] * v.y + a->m[1][2] * v.z,
                     a->m[2][0] * v.x + a->m[2][1] * v.y + a->m[2][2] * v.z};
}
static inline sn_vec3 sn_matrix_point(const sn_matrix *a, sn_vec3 p) {
    return sn_vec3_add(sn_matrix_vector(a, p), sn_matrix_column(a, 3));
}
/* Applies `b` first. */
sn_matrix sn_matrix_mul(const sn_matrix *a, const sn_matrix *b);
double sn_matrix_determinant(const sn_matrix *a);
/* False if there is no inverse. */
bool sn_matrix_invert(const sn_matrix *a, sn_matrix *inverse);

/* A rotation, of length 1. */
typedef struct sn_quat {
    double w, x, y, z;
} sn_quat;

#define SN_QUAT_IDENTITY ((sn_quat){1, 0, 0, 0})

static inline sn_quat sn_quat_inverse(sn_quat q) {
    return (sn_quat){q.w, -q.x, -q.y, -q.z};
}
static inline double sn_quat_dot(sn_quat a, sn_quat b) {
    return a.w * b.w + a.x * b.x + a.y * b.y + a.z * b.z;
}
/* Applies `b` first. */
sn_quat sn_quat_mul(sn_quat a, sn_quat b);
/* Zero gives the identity. */
sn_quat sn_quat_unit(sn_quat q);
sn_quat sn_quat_axis_angle(sn_vec3 unit_axis, double angle);
/* The shortest turn that takes one direction to the other. */
sn_quat sn_quat_between(sn_vec3 from, sn_vec3 to);
sn_vec3 sn_quat_rotate(sn_quat q, sn_vec3 v);
/* Along the shortest arc; `t` may pass 0 and 1. */
sn_quat sn_quat_slerp(sn_quat a, sn_quat b, double t);
/* Rx(x) · Ry(y) · Rz(z), the order of Orientation and of the three Rotations. */
sn_quat sn_quat_from_euler(sn_vec3 angles);
/* Y is within ±π/2, X and Z within ±π. */
sn_vec3 sn_quat_to_euler(sn_quat q);

/* T(translation) · R(rotation) · S(scale). */
typedef struct sn_trs {
    sn_vec3 translation;
    sn_quat rotation;
    sn_vec3 scale;
} sn_trs;

sn_matrix sn_matrix_from_trs(const sn_trs *trs);
/* Shear is dropped, keeping the X axis. A mirror gives three negative scales. */
sn_trs sn_matrix_to_trs(const sn_matrix *a);
