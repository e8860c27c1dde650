-- Written from the C headers by build-aux/ffi-declarations.lua. Run that instead of editing this.
return { VERSION = "0.1.0", DECLARATIONS = [[
typedef struct wits_world wits_world;
typedef uint64_t wits_agent;
typedef uint64_t wits_brain;
typedef uint64_t wits_key;
typedef enum wits_status { WITS_OK = 0, WITS_ERROR_ARGUMENT, WITS_ERROR_HANDLE, WITS_ERROR_TYPE,
  WITS_ERROR_STATE, WITS_ERROR_MEMORY, WITS_ERROR_LOAD, WITS_ERROR_SCRIPT } wits_status;
typedef struct wits_vec { double x, y, z; } wits_vec;
typedef enum wits_type { WITS_NIL = 0, WITS_BOOLEAN, WITS_NUMBER, WITS_INTEGER, WITS_STRING,
  WITS_VEC, WITS_AGENT, WITS_TABLE, WITS_PATH } wits_type;
typedef struct wits_value { wits_type type; union { bool boolean; double number; int64_t integer;
  const char *string; wits_vec vec; wits_agent agent; } as; } wits_value;
typedef void *wits_allocate_fn(void *user, void *block, size_t old_size, size_t new_size);
typedef enum wits_log_level { WITS_LOG_PRINT, WITS_LOG_ERROR } wits_log_level;
typedef void wits_log_fn(void *user, wits_log_level level, const char *message);
typedef bool wits_read_fn(void *user, const char *path, const char **bytes, size_t *size);
typedef enum wits_tick_path { WITS_TICK_TUNED = 0, WITS_TICK_PORTABLE, WITS_TICK_PLAIN }
  wits_tick_path;
typedef void wits_task_fn(void *context, uint32_t item, uint32_t thread);
typedef void wits_run_tasks_fn(void *user, wits_task_fn *task, void *context, uint32_t count);
typedef struct wits_world_def { size_t size; void *user; wits_allocate_fn *allocate; wits_log_fn
  *log; wits_read_fn *read; uint64_t seed; size_t memory_limit; uint64_t instruction_budget;
  uint32_t turn_budget; wits_tick_path tick_path; uint64_t plan_budget; wits_run_tasks_fn
  *run_tasks; uint32_t threads; uint64_t path_budget; uint64_t job_budget; } wits_world_def;
void wits_init_world_def(wits_world_def *def, size_t size);
const char *wits_version(void);
wits_status wits_world_create(const wits_world_def *def, wits_world **world);
void wits_world_destroy(wits_world *world);
const char *wits_last_error(const wits_world *world);
wits_status wits_load_file(wits_world *world, const char *path);
wits_status wits_load_string(wits_world *world, const char *name, const char *source);
static const uint32_t WITS_RELOAD_FINISH = 1U;
wits_status wits_reload_file(wits_world *world, const char *path, uint32_t flags);
wits_status wits_reload_string(wits_world *world, const char *name, const char *source, uint32_t
  flags);
wits_brain wits_find_brain(wits_world *world, const char *name);
wits_status wits_tick(wits_world *world, double dt);
double wits_now(const wits_world *world);
wits_status wits_hash(wits_world *world, uint64_t *hash);
wits_status wits_spawn(wits_world *world, wits_brain brain, wits_agent *agent);
wits_status wits_despawn(wits_world *world, wits_agent agent);
bool wits_alive(const wits_world *world, wits_agent agent);
size_t wits_agents(const wits_world *world, wits_agent *agents, size_t capacity);
wits_status wits_set_host_id(wits_world *world, wits_agent agent, uint64_t id);
uint64_t wits_host_id(const wits_world *world, wits_agent agent);
wits_status wits_swap_brain(wits_world *world, wits_agent agent, wits_brain brain);
wits_status wits_set_rate(wits_world *world, wits_agent agent, double rate);
wits_status wits_send(wits_world *world, wits_agent agent, const char *event, const wits_value
  *payload);
const char *wits_why(wits_world *world, wits_agent agent);
wits_key wits_find_key(wits_world *world, wits_brain brain, const char *name);
wits_status wits_add_world_key(wits_world *world, const char *name, wits_type type, const wits_value
  *initial, wits_key *key);
wits_status wits_get(wits_world *world, wits_agent agent, wits_key key, wits_value *value);
wits_status wits_set(wits_world *world, wits_agent agent, wits_key key, const wits_value *value);
typedef enum wits_outcome { WITS_RUNNING = 0, WITS_SUCCESS, WITS_FAILURE } wits_outcome;
typedef enum wits_reason { WITS_REASON_SUCCESS = 0, WITS_REASON_FAILURE, WITS_REASON_CANCELLED,
  WITS_REASON_ERROR, WITS_REASON_DESPAWNED, WITS_REASON_RELOADED } wits_reason;
wits_status wits_provide_command(wits_world *world, const char *name);
typedef enum wits_command_kind { WITS_COMMAND_START, WITS_COMMAND_CANCEL } wits_command_kind;
typedef struct wits_command { wits_command_kind kind; uint64_t id; wits_agent agent; uint64_t
  host_id; const char *name; const wits_value *args; size_t arg_count; wits_reason reason; bool
  resumed; } wits_command;
const wits_command *wits_next_command(wits_world *world);
wits_status wits_complete(wits_world *world, uint64_t id, wits_outcome outcome, const wits_value
  *value);
wits_status wits_save(wits_world *world, const void **bytes, size_t *size);
typedef struct wits_loss { wits_agent agent; const char *path; const char *key; const char *cause;
  wits_value value; } wits_loss;
typedef struct wits_load_def { size_t size; void *user; void (*report)(wits_world *world, void
  *user, const wits_loss *loss); bool (*migrate)(wits_world *world, void *user, wits_agent agent); }
  wits_load_def;
wits_status wits_load(wits_world *world, const void *bytes, size_t size, const wits_load_def *def);
wits_status wits_make_noise(wits_world *world, wits_agent source, const wits_vec *place, double
  loudness, const char *kind);
typedef struct wits_event { wits_agent agent; uint64_t host_id; const char *name; wits_value
  payload; } wits_event;
const wits_event *wits_next_event(wits_world *world);
wits_status wits_make_grid(wits_world *world, uint32_t width, uint32_t height, uint32_t neighbours);
void wits_remove_map(wits_world *world);
typedef struct wits_cell { double cost; bool opaque; } wits_cell;
wits_status wits_set_cells(wits_world *world, const wits_vec *corner, const wits_vec *opposite,
  const wits_cell *cells, size_t stride);
typedef enum wits_move { WITS_MOVE_WALK = 0, WITS_MOVE_JUMP, WITS_MOVE_CLIMB, WITS_MOVE_FALL,
  WITS_MOVE_SWIM, WITS_MOVE_FLY } wits_move;
typedef struct wits_path_step { wits_vec to; wits_move move; } wits_path_step;
typedef struct wits_path { const wits_path_step *steps; size_t step_count; double cost; bool
  partial; const char *why; } wits_path;
typedef struct wits_path_question { size_t size; wits_vec from; const wits_vec *goals; size_t
  goal_count; double within; bool next_to, partial, smooth; wits_brain mover; } wits_path_question;
wits_status wits_find_path(wits_world *world, const wits_path_question *question, wits_path *path);
wits_status wits_get_path(wits_world *world, wits_agent agent, wits_key key, wits_path *path);
typedef enum wits_layer { WITS_LAYER_LABEL = 1 << 0, WITS_LAYER_FACING = 1 << 1, WITS_LAYER_PATH = 1
  << 2, WITS_LAYER_SIGHT = 1 << 3, WITS_LAYER_MEMORY = 1 << 4, WITS_LAYER_HEAT = 1 << 5,
  WITS_LAYER_SQUAD = 1 << 6, WITS_LAYER_JOB = 1 << 7 } wits_layer;
typedef struct wits_shape { wits_vec from, to; const char *text; wits_agent agent; uint32_t layer; }
  wits_shape;
wits_status wits_overlay(wits_world *world, wits_agent agent, uint32_t layers, const wits_shape
  **shapes, size_t *count);
typedef struct wits_private_file { const char *path, *bytes; size_t size; } wits_private_file;
typedef struct wits_private_mailbox { const wits_private_file *files; size_t file_count; char *log;
  size_t log_used, log_room; uint32_t lost[2]; } wits_private_mailbox;
void wits_private_use_mailbox(wits_world_def *def, wits_private_mailbox *box);
wits_brain wits_private_brain_of(const wits_world *w, wits_agent agent);
uintptr_t wits_private_lua_address(void);
]] }
